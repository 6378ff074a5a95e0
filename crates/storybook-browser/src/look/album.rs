//! Remembers the last picture of each scene, and shows what changed.

use image::{Pixel, Rgb, RgbImage};
use indexmap::IndexMap;

use super::Picture;
use crate::Result;

const MAX_BYTES: usize = 64 << 20;
const CHANGED: Rgb<u8> = Rgb([255, 0, 80]);
/// Blending may round a colour channel differently from one frame to the next.
const TOLERANCE: u8 = 1;

/// A picture and where on the page its top left corner was.
#[derive(Clone)]
pub(super) struct Shot {
    pub(super) picture: Picture,
    pub(super) origin: (u32, u32),
}

/// The latest shots, least recent first.
#[derive(Default)]
pub(crate) struct Album(IndexMap<String, Shot>);

impl Album {
    /// Keeps `shot` and returns the one before it.
    pub(super) fn replace(&mut self, scene: String, shot: Shot) -> Option<Shot> {
        let previous = self.0.shift_remove(&scene);
        self.0.insert(scene, shot);
        while self.0.values().map(|shot| shot.picture.png.len()).sum::<usize>() > MAX_BYTES {
            self.0.shift_remove_index(0);
        }
        previous
    }
}

/// How a picture differs from the previous one of the same scene.
#[derive(Debug, Clone)]
pub enum Comparison {
    /// There was none.
    First,
    /// They look the same.
    Unchanged,
    /// They differ.
    Changed {
        /// How many pixels do.
        pixels: u64,
        /// The smallest box around them in `diff`: left, top, width and height.
        area: [u32; 4],
        /// The previous picture.
        before: Picture,
        /// The new picture faded, with the changed pixels in red.
        diff: Picture,
    },
}

/// Lays both shots where they were on the page, since a crop moves when its content grows.
pub(super) fn compare(before: Shot, after: &Shot) -> Result<Comparison> {
    if before.picture == after.picture && before.origin == after.origin {
        return Ok(Comparison::Unchanged);
    }
    let layers =
        [(before.picture.decode()?, before.origin), (after.picture.decode()?, after.origin)];
    let [(old, old_at), (new, new_at)] = &layers;
    let (left, top) = (old_at.0.min(new_at.0), old_at.1.min(new_at.1));
    let width = (old_at.0 + old.width()).max(new_at.0 + new.width()) - left;
    let height = (old_at.1 + old.height()).max(new_at.1 + new.height()) - top;

    let (mut pixels, mut from, mut to) = (0, (width, height), (0, 0));
    let diff = RgbImage::from_fn(width, height, |x, y| {
        // Outside its crop a page shows its background, which is also what the crop's margin shows.
        let [old, new] = layers.each_ref().map(|(image, at)| {
            let inside = (x + left).checked_sub(at.0).zip((y + top).checked_sub(at.1));
            *inside
                .and_then(|(x, y)| image.get_pixel_checked(x, y))
                .unwrap_or(image.get_pixel(0, 0))
        });
        if old.0.iter().zip(new.0).all(|(old, new)| old.abs_diff(new) <= TOLERANCE) {
            return Rgb([191 + new.to_luma().0[0] / 4; 3]);
        }
        pixels += 1;
        (from, to) = ((from.0.min(x), from.1.min(y)), (to.0.max(x + 1), to.1.max(y + 1)));
        CHANGED
    });
    if pixels == 0 {
        return Ok(Comparison::Unchanged);
    }
    let area = [from.0, from.1, to.0 - from.0, to.1 - from.1];
    Ok(Comparison::Changed { pixels, area, before: before.picture, diff: Picture::encode(&diff)? })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A white crop at `origin` of a page that has a black dot at each of `dots`.
    fn shot(origin: (u32, u32), size: u32, dots: &[(u32, u32)]) -> Shot {
        let colour =
            |x, y| Rgb([if dots.contains(&(x + origin.0, y + origin.1)) { 0 } else { 255 }; 3]);
        Shot { picture: Picture::encode(&RgbImage::from_fn(size, size, colour)).unwrap(), origin }
    }

    #[test]
    fn a_larger_crop_of_the_same_page_is_unchanged() {
        let comparison = compare(shot((4, 4), 4, &[(5, 5)]), &shot((2, 2), 10, &[(5, 5)])).unwrap();
        assert!(matches!(comparison, Comparison::Unchanged));
    }

    #[test]
    fn counts_and_bounds_the_pixels_that_changed() {
        let comparison =
            compare(shot((0, 0), 4, &[(1, 1), (2, 2)]), &shot((0, 0), 8, &[(1, 1), (6, 3)]))
                .unwrap();
        let Comparison::Changed { pixels, area, diff, .. } = comparison else {
            panic!("{comparison:?}")
        };
        assert_eq!((pixels, area), (2, [2, 2, 5, 2]));
        assert_eq!(*diff.decode().unwrap().get_pixel(6, 3), CHANGED);
    }
}
