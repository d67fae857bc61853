//! A picture with its look applied, as a PNG.

use leptos::prelude::document;
use wasm_bindgen::{Clamped, JsCast, JsValue};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, HtmlImageElement, ImageData};

use super::state::Look;

/// In base64. It fails for a picture from another origin, whose pixels a page may not read.
pub fn png(image: &HtmlImageElement, look: Look) -> Result<String, JsValue> {
    let (width, height) = (image.natural_width(), image.natural_height());
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(width);
    canvas.set_height(height);
    let context: CanvasRenderingContext2d =
        canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_html_image_element(image, 0.0, 0.0)?;

    // Safari's canvas has no `filter`.
    let Clamped(mut pixels) = context.get_image_data(0.0, 0.0, width.into(), height.into())?.data();
    pixels.as_chunks_mut().0.iter_mut().for_each(|pixel| adjust(pixel, look));
    context.put_image_data(
        &ImageData::new_with_u8_clamped_array(Clamped(&pixels), width)?,
        0.0,
        0.0,
    )?;
    Ok(canvas.to_data_url()?.split_once(',').ok_or(JsValue::NULL)?.1.into())
}

/// CSS's `brightness`, `contrast` and `saturate`, in that order.
pub fn adjust(pixel: &mut [u8; 4], look: Look) {
    let [brightness, contrast, saturation] =
        [look.brightness, look.contrast, look.saturation].map(|it| f32::from(it) / 100.0);
    let tone = |channel: u8| {
        (((f32::from(channel) * brightness).min(255.0) - 127.5) * contrast + 127.5)
            .clamp(0.0, 255.0)
    };
    let colour = [tone(pixel[0]), tone(pixel[1]), tone(pixel[2])];
    let grey = 0.213 * colour[0] + 0.715 * colour[1] + 0.072 * colour[2];
    for (channel, value) in pixel.iter_mut().zip(colour) {
        *channel = (grey + (value - grey) * saturation + 0.5) as u8;
    }
}
