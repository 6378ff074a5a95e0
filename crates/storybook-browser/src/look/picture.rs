use std::io::Cursor;

use image::imageops::{self, FilterType};
use image::{ImageFormat, ImageReader, RgbImage};

use crate::Result;

/// Vision models shrink anything larger themselves, after it has been paid for in transfer.
const MAX_EDGE: f64 = 1568.0;
const MAX_PIXELS: f64 = 1_150_000.0;

/// A PNG image.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Picture {
    /// The file's bytes.
    pub png: Vec<u8>,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
}

impl Picture {
    pub(super) fn from_png(png: Vec<u8>) -> Result<Self> {
        let (width, height) =
            ImageReader::with_format(Cursor::new(&png), ImageFormat::Png).into_dimensions()?;
        Ok(Self { png, width, height })
    }

    pub(super) fn encode(pixels: &RgbImage) -> Result<Self> {
        let mut png = Vec::new();
        pixels.write_to(&mut Cursor::new(&mut png), ImageFormat::Png)?;
        Ok(Self { png, width: pixels.width(), height: pixels.height() })
    }

    pub(super) fn decode(&self) -> Result<RgbImage> {
        Ok(image::load_from_memory_with_format(&self.png, ImageFormat::Png)?.into_rgb8())
    }

    /// The picture, shrunk if it is larger than a model reads.
    pub fn sized_for_model(self) -> Result<Self> {
        let (width, height) = (f64::from(self.width), f64::from(self.height));
        let scale = (MAX_EDGE / width.max(height)).min((MAX_PIXELS / (width * height)).sqrt());
        if scale >= 1.0 {
            return Ok(self);
        }
        let scaled = |length: f64| ((length * scale) as u32).max(1);
        Self::encode(&imageops::resize(
            &self.decode()?,
            scaled(width),
            scaled(height),
            FilterType::Triangle,
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_large_pictures_shrink_and_they_keep_their_shape() {
        for (size, expected) in
            [((300, 80), (300, 80)), ((40, 3136), (20, 1568)), ((3136, 1), (1568, 1))]
        {
            let picture =
                Picture::encode(&RgbImage::new(size.0, size.1)).unwrap().sized_for_model().unwrap();
            assert_eq!((picture.width, picture.height), expected);
        }
    }
}
