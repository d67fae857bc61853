mod export;
mod state;
#[cfg(test)]
mod tests;

use images::tools::{MIME_TYPES, ShowImages};
use leptos::{html::Img, prelude::*};
use widget_core::{
    Content, Feature, ResourceContents, use_connected, use_host, use_model_context, use_supports,
    use_tool_result,
};
use widget_ui::{
    Alert, Bound, Button, FilePicker, Image, Row, Shell, Slider, Tone, Variant, icons,
};

use self::state::{Look, Picture, Pictures};

#[component]
pub fn Images() -> impl IntoView {
    let (result, pictures) = (use_tool_result::<ShowImages>(), Pictures::new());
    use_model_context(move || pictures.describe());
    let can_fetch = use_supports(Feature::FileUrl);
    Effect::new(move || {
        let given = result.read().ready().map(|tray| tray.files.clone()).unwrap_or_default();
        let files = given.into_iter().chain(pictures.saved.get().files).filter(|_| can_fetch.get());
        files.for_each(|file| pictures.show(file));
    });
    let is_ready = Memo::new(move |_| result.read().ready().is_some());
    let has_any = Memo::new(move |_| !pictures.all.read().is_empty());
    view! {
        <Shell title="Pictures" subtitle="Your adjustments stay private" loading=move || result.read().is_pending()>
            {move || has_any.get().then(|| view! { <Editor pictures /> }.into_any())}
            {move || is_ready.get().then(|| view! { <Sources pictures /> }.into_any())}
        </Shell>
    }
}

#[component]
fn Sources(pictures: Pictures) -> impl IntoView {
    let (host, can_upload, can_select) =
        (use_host(), use_supports(Feature::UploadFile), use_supports(Feature::SelectFiles));
    let pick = move |file: web_sys::File| {
        pictures.complaint.set(None);
        host.spawn(pictures.add_local(file));
    };
    let sample = move || {
        let url = samples::svg_url(include_str!("../../../pictures/coast.svg"));
        pictures.push(Picture { name: "Sample picture".into(), url, file: None });
    };
    let hint = move || {
        if pictures.uploads.get() > 0 { "Uploading…" } else { "PNG, JPEG or WebP, up to 20 MB" }
    };
    let connected = use_connected();
    let note = move || {
        match pictures.complaint.get() {
        Some(why) => Some(view! { <Alert tone=Tone::Danger>{why}</Alert> }.into_any()),
        None => (connected.get() && !can_upload.get()).then(|| {
            view! { <Alert>"This host does not pass files to or from widgets. To show the assistant a picture, attach it to a message."</Alert> }.into_any()
        }),
    }
    };
    view! {
        <FilePicker label="Drop a picture, or choose one" hint accept=MIME_TYPES.join(",") multiple=true on_pick=pick />
        <Row>
            {move || can_select.get().then(|| view! {
                <Button icon=icons::LuLibrary on_press=move || host.spawn(pictures.add_from_library())>"From your library"</Button>
            }.into_any())}
            <Button icon=icons::LuImage on_press=sample>"Try a sample"</Button>
        </Row>
        {note}
    }
}

#[component]
fn Editor(pictures: Pictures) -> impl IntoView {
    let Pictures { all, open, saved, .. } = pictures;
    let shown = Memo::new(move |_| all.read()[open.get()].clone());
    let slider = |label: &'static str, part: fn(&mut Look) -> &mut u8| {
        let get = move || f64::from(*part(&mut saved.get().look));
        let value =
            Bound::new(get, move |new| saved.update(move |it| *part(&mut it.look) = new as u8));
        view! { <Slider label value max=200.0 format=|percent: f64| format!("{}%", percent as u8) /> }
    };
    let filter = move || {
        let Look { brightness, contrast, saturation } = saved.get().look;
        format!("filter:brightness({brightness}%) contrast({contrast}%) saturate({saturation}%)")
    };
    let thumbnail = move |(index, Picture { name, url, .. })| {
        view! {
            <button aria-current=move || (open.get() == index).to_string() on:click=move |_| open.set(index)>
                <Image src=url alt=name ratio="1" />
            </button>
        }
    };
    let image = NodeRef::new();
    view! {
        <div class="editor">
            <img node_ref=image src=move || Some(shown.get().url).filter(|url| !url.is_empty()) alt=move || shown.get().name style=filter />
            <div class="adjust">
                {slider("Brightness", |it| &mut it.brightness)}
                {slider("Contrast", |it| &mut it.contrast)}
                {slider("Saturation", |it| &mut it.saturation)}
                <Row>
                    <Save pictures shown image />
                    <Button on_press=move || saved.update(|it| it.look = Look::default())>"Reset"</Button>
                </Row>
            </div>
        </div>
        <div class="thumbnails">{move || all.get().into_iter().enumerate().map(thumbnail).collect_view()}</div>
    }
}

/// Saves the adjusted picture where it can, and else opens the host's copy of the original.
#[component]
fn Save(pictures: Pictures, shown: Memo<Picture>, image: NodeRef<Img>) -> impl IntoView {
    let (host, can_download) = (use_host(), use_supports(Feature::Download));
    let download = move || {
        let name = shown.get_untracked().name;
        let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
        let Some(Ok(png)) =
            image.get_untracked().map(|image| export::png(&image, pictures.saved.get().look))
        else {
            return pictures.complaint.set(Some(format!("{name} cannot be read as a picture.")));
        };
        let uri =
            format!("file:///{}-adjusted.png", leptos::web_sys::js_sys::encode_uri_component(stem));
        let resource = ResourceContents {
            uri,
            mime_type: Some("image/png".into()),
            text: None,
            blob: Some(png),
        };
        host.spawn(host.download_contents(vec![Content::Resource { resource }]));
    };
    move || {
        match shown.get() {
        Picture { url, .. } if can_download.get() && url.starts_with("data:") => {
            view! { <Button variant=Variant::Primary icon=icons::LuDownload on_press=download>"Download"</Button> }.into_any()
        }
        Picture { file: Some(file), .. } => {
            // The URL that the picture was shown by may have expired.
            let open = move || {
                let file = file.clone();
                host.spawn(async move { host.open_link(host.file_url(file).await?).await });
            };
            view! { <Button variant=Variant::Primary icon=icons::LuDownload on_press=open>"Download original"</Button> }.into_any()
        }
        _ => view! { <span class="ui-muted">"This host does not save files."</span> }.into_any(),
    }
    }
}
