//! The examples in the menu. Each file opens with a comment: its title, then what it teaches.

#[derive(PartialEq)]
pub struct Example {
    pub id: &'static str,
    pub text: &'static str,
}

macro_rules! examples {
    ($($id:literal),*) => {
        &[$(Example { id: $id, text: include_str!(concat!("../../examples/", $id, ".ll")) }),*]
    };
}

/// A new visitor sees the first.
pub const EXAMPLES: &[Example] = examples![
    "if-to-select",
    "loop",
    "short-circuit",
    "early-returns",
    "switch-to-select",
    "known-branch",
    "debug-flag"
];

impl Example {
    pub fn with_id(id: &str) -> Option<&'static Example> {
        EXAMPLES.iter().find(|example| example.id == id)
    }

    pub fn title(&self) -> &'static str {
        self.first_paragraph().next().unwrap_or(self.id)
    }

    pub fn summary(&self) -> String {
        self.first_paragraph().skip(1).collect::<Vec<_>>().join(" ")
    }

    fn first_paragraph(&self) -> impl Iterator<Item = &'static str> {
        self.text.lines().map_while(|line| line.strip_prefix("; "))
    }
}
