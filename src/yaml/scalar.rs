//! Which type a scalar has. A refusal is the advice to give, and never holds the scalar.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

type Typed = Result<Value, &'static str>;

/// A scalar without quotes or a tag.
pub fn plain(text: &str) -> Typed {
    Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => true.into(),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => false.into(),
        _ if matches!(text, ".nan" | ".NaN" | ".NAN")
            || matches!(unsigned(text), ".inf" | ".Inf" | ".INF") =>
        {
            return Err("JSON has no infinity and no NaN, so put the value in quotes");
        }
        _ => number(text).unwrap_or_else(|| text.into()),
    })
}

/// A scalar with the tag `!!{tag}`. A tag that is not known leaves it a string.
pub fn tagged(text: &str, tag: &str) -> Typed {
    const MISMATCH: &str = "the value does not fit its tag";
    let fits: fn(&Value) -> bool = match tag {
        "null" => Value::is_null,
        "bool" => Value::is_boolean,
        "int" => |value| value.is_i64() || value.is_u64(),
        "float" => Value::is_number,
        "binary" => {
            let bytes = STANDARD.decode(text.replace(['\r', '\n'], "")).map_err(|_| MISMATCH)?;
            return Ok(String::from_utf8_lossy(&bytes).into());
        }
        _ => return Ok(text.into()),
    };
    Some(plain(text)?).filter(fits).ok_or(MISMATCH)
}

/// Whether a double-quoted scalar, as written, has an escape of JSON's that YAML 1.1 lacks.
pub fn has_json_only_escape(source: &str) -> bool {
    let mut rest = source;
    while let Some((_, escape)) = rest.split_once('\\') {
        let unit = escape.strip_prefix('u').and_then(|hex| u32::from_str_radix(hex.get(..4)?, 16).ok());
        if escape.starts_with('/') || unit.is_some_and(|unit| char::from_u32(unit).is_none()) {
            return true;
        }
        rest = escape.strip_prefix('\\').unwrap_or(escape);
    }
    false
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

fn number(text: &str) -> Option<Value> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) || text.starts_with("._") {
        return None;
    }
    let text = text.replace('_', "");
    integer(&text).or_else(|| float(&text))
}

fn integer(text: &str) -> Option<Value> {
    let (radix, digits) = match unsigned(text).as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        [b'0', b'o' | b'O', digits @ ..] => (8, digits),
        [b'0', b'b' | b'B', digits @ ..] => (2, digits),
        digits @ [b'0', ..] => (8, digits),
        digits => (10, digits),
    };
    let digits = str::from_utf8(digits).ok().filter(|digits| !digits.starts_with('+'))?;
    let magnitude = u64::from_str_radix(digits, radix).ok()?;
    if text.starts_with('-') {
        0_i64.checked_sub_unsigned(magnitude).map(Value::from)
    } else {
        Some(magnitude.into())
    }
}

fn float(text: &str) -> Option<Value> {
    // This also keeps out the words that Rust would read, such as `-inf`.
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite())?;
    // Go writes `1.0` and `1e3` into JSON as whole numbers.
    let is_whole = number.fract() == 0.0 && number.abs() < i64::MAX as f64;
    Some(if is_whole { (number as i64).into() } else { number.into() })
}
