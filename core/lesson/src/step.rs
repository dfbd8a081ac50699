//! How a lesson spells a step: `start`, `input`, `end`, or `RULE@PLACE`, with `#2` for the second
//! time that the rule applies there.

use phiscope_link::StepName;

pub(crate) fn parse(text: &str) -> Result<Option<StepName>, String> {
    match text {
        "start" => return Ok(Some(StepName::START)),
        "input" => return Ok(None),
        "end" => return Ok(Some(StepName::END)),
        _ => {}
    }
    let counted = text.rsplit_once('#').and_then(|(rest, nth)| Some((rest, nth.parse().ok()?)));
    let (named, nth): (_, usize) = counted.unwrap_or((text, 1));
    let (rule, place) = named.split_once('@').unwrap_or((named, ""));
    let is_id = rule.starts_with(|c: char| c.is_ascii_lowercase())
        && rule.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
    if !is_id || nth == 0 || !(place.is_empty() || place.starts_with('%')) {
        return Err(format!(
            "`{text}` is not a step. Write start, input, end, or a rule and its place, such as \
             merge-blocks@%if.end"
        ));
    }
    Ok(Some(StepName { rule: rule.into(), place: place.into(), occurrence: nth - 1, index: 0 }))
}

/// The inverse of [`parse`].
pub fn spell(step: Option<&StepName>) -> String {
    match step {
        None => "input".into(),
        Some(step) if *step == StepName::INPUT => "input".into(),
        Some(step) if *step == StepName::START => "start".into(),
        Some(step) if *step == StepName::END => "end".into(),
        Some(StepName { rule, place, occurrence, .. }) => {
            let at = if place.is_empty() { "" } else { "@" };
            let nth = if *occurrence > 0 { format!("#{}", occurrence + 1) } else { String::new() };
            format!("{rule}{at}{place}{nth}")
        }
    }
}
