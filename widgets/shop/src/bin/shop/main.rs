use widget_protocol::widget;

/// The products, a basket, the ways to pay and the receipt.
#[widget(view = Shop, tools = shop::tools, border = true, tool = CompleteCheckout)]
mod view;
