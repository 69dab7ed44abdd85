//! Fits a reply's files into what clients accept: images are scaled down, and what is still too
//! large is left out and named.

use std::io::Cursor;
use std::sync::Mutex;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult, Limits, Rgb, RgbImage};

use super::content::{block, is_image};
use crate::engine::{File, Files, Reply};

/// Claude Desktop refuses a larger result. Base64 and the text count.
const MAX_RESULT_BYTES: usize = 1_000_000;
/// Kept free for the message around the result, and for the line that says what was left out.
const SPARE_BYTES: usize = 10_000;
/// With less room than this, an image would be too small to read.
const MIN_IMAGE_BYTES: usize = 24_000;
/// Claude refuses a longer side once a conversation has more than 20 images.
const MAX_SIDE: u32 = 2000;
const MIN_SIDE: u32 = 200;
/// A 24-megapixel photo takes 72 MB, and a 6K screenshot 81 MB.
const MAX_DECODED_BYTES: u64 = 96 << 20;
const JPEG_QUALITY: u8 = 80;
const MAX_NAMED: usize = 10;

/// One image is decoded at a time, however many callers there are.
static DECODING: Mutex<()> = Mutex::new(());

/// Gives each file an equal share of the room. What a small file does not use goes to the larger ones.
pub(super) fn fit(reply: &mut Reply, files: Files) {
    let mut room = MAX_RESULT_BYTES.saturating_sub(SPARE_BYTES + json_size(&reply.text));
    let mut waiting: Vec<_> = reply.files.drain(..).enumerate().collect();
    waiting.sort_by_key(|(_, file)| (is_image(file), file.bytes.len()));
    let mut images = waiting.iter().filter(|(_, file)| is_image(file)).count();
    let (mut kept, mut scaled, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    for (position, file) in waiting {
        // Other files cannot shrink, so they go first, and leave each image its least.
        let share = if is_image(&file) {
            let share = (room / images).max(MIN_IMAGE_BYTES).min(room);
            images -= 1;
            share
        } else {
            room.saturating_sub(images * MIN_IMAGE_BYTES)
        };
        let fitted = if fits(&file, share) {
            file
        } else if let Some(smaller) = scale_down(&file, share) {
            scaled.push(file.name);
            smaller
        } else {
            left_out.push(file.name);
            continue;
        };
        room -= json_size(&block(&fitted));
        kept.push((position, fitted));
    }
    kept.sort_by_key(|(position, _)| *position);
    reply.files.extend(kept.into_iter().map(|(_, file)| file));
    if !scaled.is_empty() {
        reply.text += &format!("\nScaled down to fit this reply: {}.", listed(&scaled));
    }
    if !left_out.is_empty() {
        let advice = match files {
            Files::Disk | Files::Unsaved => "Call again without inline to save them as files.",
            Files::Inline => "Open them in Plane.",
        };
        reply.text += &format!(
            "\nIncomplete: a reply holds 1 MB, so these were left out: {}. {advice}",
            listed(&left_out)
        );
    }
}

fn listed(names: &[String]) -> String {
    match names.split_at_checked(MAX_NAMED) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

fn json_size(value: &impl serde::Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len() + ",".len())
}

fn fits(file: &File, share: usize) -> bool {
    let sides = || decoder(file).map(|decoder| decoder.dimensions());
    let is_too_long = || sides().is_ok_and(|(width, height)| width.max(height) > MAX_SIDE);
    file.bytes.len() <= share
        && json_size(&block(file)) <= share
        && !(is_image(file) && is_too_long())
}

fn decoder(file: &File) -> ImageResult<impl ImageDecoder> {
    let mut reader = ImageReader::new(Cursor::new(&file.bytes)).with_guessed_format()?;
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    reader.limits(limits);
    reader.into_decoder()
}

/// The image as the largest JPEG that fits, if it is an image and can be decoded within the limit.
fn scale_down(file: &File, share: usize) -> Option<File> {
    if !is_image(file) || share < MIN_IMAGE_BYTES {
        return None;
    }
    let _turn = crate::lock(&DECODING);
    let mut decoder = decoder(file).ok()?;
    if decoder.total_bytes() > MAX_DECODED_BYTES {
        return None;
    }
    let orientation = decoder.orientation().ok()?;
    let mut image = DynamicImage::from_decoder(decoder).ok()?;
    let mut side = image.width().max(image.height()).min(MAX_SIDE);
    image = image.thumbnail(side, side);
    image.apply_orientation(orientation);
    let image = DynamicImage::from(on_white(image));
    loop {
        let mut bytes = Vec::new();
        let encoder = JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY);
        let scaled = image.thumbnail(side, side);
        scaled.write_with_encoder(encoder).ok()?;
        let smaller = File {
            name: file.name.clone(),
            mime: "image/jpeg".to_owned(),
            bytes,
        };
        let size = json_size(&block(&smaller));
        if size <= share {
            return Some(smaller);
        }
        if side <= MIN_SIDE {
            return None;
        }
        // The size follows the area. Aiming a little low saves a further round.
        let factor = (share as f64 / size as f64).sqrt() * 0.95;
        side = ((f64::from(side) * factor) as u32).max(MIN_SIDE);
    }
}

/// JPEG has no transparency, and dark lines on a clear ground would otherwise turn all black.
fn on_white(image: DynamicImage) -> RgbImage {
    let image = image.into_rgba8();
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0.map(u32::from);
        Rgb([red, green, blue].map(|value| (255 - (255 - value) * alpha / 255) as u8))
    })
}

#[cfg(test)]
mod tests {
    use image::{ImageFormat, Rgba, RgbaImage};

    use super::super::content::result;
    use super::*;

    fn png(name: &str, image: &RgbaImage) -> File {
        let mut bytes = Cursor::new(Vec::new());
        image.write_to(&mut bytes, ImageFormat::Png).unwrap();
        file(name, "image/png", bytes.into_inner())
    }

    fn file(name: &str, mime: &str, bytes: Vec<u8>) -> File {
        let (name, mime) = (name.to_owned(), mime.to_owned());
        File { name, mime, bytes }
    }

    fn noise(side: u32) -> RgbaImage {
        let mut random = fastrand::Rng::with_seed(1);
        RgbaImage::from_fn(side, side, |_, _| Rgba(random.u32(..).to_le_bytes()))
    }

    fn fitted(files: Vec<File>) -> Reply {
        let mut reply = Reply {
            files,
            ..Reply::default()
        };
        fit(&mut reply, Files::Disk);
        reply
    }

    #[test]
    fn a_large_image_is_scaled_and_a_small_one_is_kept_as_it_is() {
        let small = png("small.png", &noise(20));
        let original = small.bytes.clone();
        let reply = fitted(vec![png("large.png", &noise(450)), small]);
        assert_eq!(reply.text, "\nScaled down to fit this reply: large.png.");
        assert_eq!(reply.files[0].mime, "image/jpeg");
        assert_eq!(reply.files[1].bytes, original);
        assert!(json_size(&result(reply)) <= MAX_RESULT_BYTES);
    }

    #[test]
    fn an_image_shrinks_until_it_fits_its_share() {
        let smaller = scale_down(&png("a.png", &noise(400)), 80_000).unwrap();
        assert!(json_size(&block(&smaller)) <= 80_000);
        assert!(image::load_from_memory(&smaller.bytes).unwrap().width() < 400);
    }

    #[test]
    fn a_long_side_is_shortened_and_a_clear_ground_turns_white() {
        let reply = fitted(vec![png("strip.png", &RgbaImage::new(9000, 9))]);
        let image = image::load_from_memory(&reply.files[0].bytes).unwrap();
        assert_eq!((image.width(), image.height()), (MAX_SIDE, 2));
        assert_eq!(image.into_rgb8().get_pixel(0, 0).0, [255; 3]);
    }

    #[test]
    fn what_cannot_shrink_is_left_out_and_named() {
        // A GIF of 65,535 pixels each way, which would take 17 GB to decode.
        let huge = b"GIF89a\xFF\xFF\xFF\xFF\x80\0\0\0\0\0\xFF\xFF\xFF,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";
        let reply = fitted(vec![
            file("huge.gif", "image/gif", huge.to_vec()),
            file("broken.png", "image/png", vec![7; 900_000]),
            file("quotes.txt", "text/plain", vec![b'"'; 600_000]),
            file("note.txt", "text/plain", b"hello".to_vec()),
        ]);
        assert_eq!(reply.files.len(), 1);
        assert_eq!(
            reply.text,
            "\nIncomplete: a reply holds 1 MB, so these were left out: quotes.txt, huge.gif, \
             broken.png. Call again without inline to save them as files."
        );
    }
}
