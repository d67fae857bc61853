//! How a view and its host meet and part, and what the host says of itself.

use super::*;

objects! {
    /// Opens the connection.
    Initialize {
        protocol_version: String = "protocolVersion",
        app_info: Implementation<P> = "appInfo",
        app_capabilities: AppCapabilities<P> = "appCapabilities",
    }
    /// The host's answer to [`Initialize`]. [`Feature`](crate::wire::Feature) names the capabilities.
    InitializeResult {
        protocol_version: String = "protocolVersion",
        host_info: Implementation<P> = "hostInfo",
        host_capabilities: Any = "hostCapabilities",
        host_context: HostContext<P> = "hostContext",
    }
    /// Confirms the handshake.
    Initialized {}
    /// Says that the host is about to remove the view.
    ResourceTeardown {}

    /// Who a view or host is.
    Implementation { name: String = "name", version: String = "version" }
    /// What a view offers.
    AppCapabilities { tools: Option<Empty<P>> = "tools" }
    /// The terms on which a host saves a view's state.
    ViewStateCapability {
        max_bytes: Option<f64> = "maxBytes",
        read_only: Option<bool> = "readOnly",
    }

    /// The view's surroundings. As a notification, it holds the fields that have changed.
    HostContext {
        theme: Option<Theme> = "theme",
        styles: Option<Styles<P>> = "styles",
        display_mode: Option<DisplayMode> = "displayMode",
        available_display_modes: Option<Any> = "availableDisplayModes",
        container_dimensions: Option<Dimensions<P>> = "containerDimensions",
        safe_area_insets: Option<Insets<P>> = "safeAreaInsets",
        locale: Option<String> = "locale",
        time_zone: Option<String> = "timeZone",
        platform: Option<Platform> = "platform",
        device_capabilities: Option<DeviceCapabilities<P>> = "deviceCapabilities",
        view_state: Option<Any> = "viewState",
    }
    /// The host's CSS variables, by name, and its style rules.
    Styles { variables: Option<Any> = "variables", css: Option<Css<P>> = "css" }
    /// The rules that load the host's fonts.
    Css { fonts: Option<String> = "fonts" }
    /// The room that the host gives the view.
    Dimensions {
        width: Option<f64> = "width",
        max_width: Option<f64> = "maxWidth",
        height: Option<f64> = "height",
        max_height: Option<f64> = "maxHeight",
    }
    /// The pixels at each edge that are covered.
    Insets { top: f64 = "top", right: f64 = "right", bottom: f64 = "bottom", left: f64 = "left" }
    /// What the user's device can do.
    DeviceCapabilities { touch: Option<bool> = "touch", hover: Option<bool> = "hover" }
}

messages! {
    Initialize = INITIALIZE -> InitializeResult;
    Initialized = INITIALIZED;
    ResourceTeardown = RESOURCE_TEARDOWN -> Empty;
    HostContext = HOST_CONTEXT_CHANGED;
}
