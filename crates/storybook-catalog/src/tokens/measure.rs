//! Values that can be compared whatever their spelling.

use csscolorparser::Color;

/// The browser's default, which `rem` and `em` are taken to be.
const ROOT_FONT_SIZE: f64 = 16.0;
const MAX_BYTES: usize = 200;

/// A colour, length, time or number.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Measure {
    /// Red, green, blue and alpha.
    Color([u8; 4]),
    /// In pixels.
    Length(f64),
    /// In milliseconds.
    Time(f64),
    /// Without a unit.
    Number(f64),
}

impl Measure {
    /// Reads a CSS value: any colour notation, `px`, `rem`, `em`, `pt`, `s`, `ms`, a number, or a
    /// `calc()` of one operation on those.
    pub fn parse(text: &str) -> Option<Self> {
        let text = Some(text.trim()).filter(|text| text.len() <= MAX_BYTES)?.to_ascii_lowercase();
        if let Some(sum) = text.strip_prefix("calc(").and_then(|rest| rest.strip_suffix(')')) {
            return calculate(sum);
        }
        quantity(&text).or_else(|| color(&text))
    }

    /// How far apart two values of one sort are: pixels, milliseconds, or for colours the Oklab
    /// distance times 100, where 2 is just noticeable.
    pub fn distance(&self, other: &Self) -> Option<f64> {
        match (*self, *other) {
            (Self::Color(a), Self::Color(b)) => {
                let [a, b] = [a, b].map(|rgba| Color::from(rgba).to_oklaba());
                let squares = a.iter().zip(b).map(|(a, b)| f64::from(a - b).powi(2));
                Some(squares.sum::<f64>().sqrt() * 100.0)
            }
            (Self::Length(a), Self::Length(b))
            | (Self::Time(a), Self::Time(b))
            | (Self::Number(a), Self::Number(b)) => Some(((a - b).abs() * 1000.0).round() / 1000.0),
            _ => None,
        }
    }
}

fn quantity(text: &str) -> Option<Measure> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let value = number.parse().ok().filter(|value: &f64| value.is_finite())?;
    Some(match &text[number.len()..] {
        "" => Measure::Number(value),
        "px" => Measure::Length(value),
        "rem" | "em" => Measure::Length(value * ROOT_FONT_SIZE),
        "pt" => Measure::Length(value * 4.0 / 3.0),
        "ms" => Measure::Time(value),
        "s" => Measure::Time(value * 1000.0),
        _ => return None,
    })
}

fn color(text: &str) -> Option<Measure> {
    let words = Vec::from_iter(text.split([' ', ',']).filter(|word| !word.is_empty()));
    let color = match words[..] {
        // Tailwind themes keep bare channels, for `hsl(var(--primary))`.
        [hue, s, l] if hue.parse::<f64>().is_ok() && s.ends_with('%') && l.ends_with('%') => {
            csscolorparser::parse(&format!("hsl({text})"))
        }
        [_, _, _] if words.iter().all(|word| word.parse::<u8>().is_ok()) => {
            csscolorparser::parse(&format!("rgb({text})"))
        }
        // The parser would take `face` or `bad` for hex digits.
        _ if text.chars().all(|c| c.is_ascii_hexdigit()) => return None,
        _ => csscolorparser::parse(text),
    };
    Some(Measure::Color(color.ok()?.clamp().to_rgba8()))
}

fn calculate(sum: &str) -> Option<Measure> {
    use Measure::{Length, Number};
    let operation =
        ["*", "/", " + ", " - "].into_iter().find_map(|sign| Some((sign, sum.split_once(sign)?)));
    let Some((sign, (a, b))) = operation else { return quantity(sum.trim()) };
    Some(Length(match (quantity(a.trim())?, sign, quantity(b.trim())?) {
        (Length(a), "*", Number(b)) | (Number(a), "*", Length(b)) => a * b,
        (Length(a), "/", Number(b)) if b != 0.0 => a / b,
        (Length(a), " + ", Length(b)) => a + b,
        (Length(a), " - ", Length(b)) => a - b,
        _ => return None,
    }))
}
