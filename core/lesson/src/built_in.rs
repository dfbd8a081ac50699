//! The lessons that come with Phiscope, in the order of a course.

pub struct BuiltIn {
    /// Links hold it, so it must never change.
    pub id: &'static str,
    pub text: &'static str,
}

macro_rules! lessons {
    ($($id:literal),* $(,)?) => {
        &[$(BuiltIn { id: $id, text: include_str!(concat!("../../../lessons/", $id, ".md")) }),*]
    };
}

pub const BUILT_IN: &[BuiltIn] = lessons![
    "control-flow",
    "phis",
    "dominance",
    "building-ssa",
    "cleaning-up",
    "selects",
    "hoisting-and-sinking",
    "switches",
    "jump-threading",
    "leaving-ssa",
];

impl BuiltIn {
    pub fn with_id(id: &str) -> Option<&'static BuiltIn> {
        BUILT_IN.iter().find(|lesson| lesson.id == id)
    }

    /// Its first line, so that a menu need not read the lesson.
    pub fn title(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }
}
