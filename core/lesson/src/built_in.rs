//! The lessons that come with Phiscope, in the order of a course.

pub struct BuiltIn {
    /// Links hold it, so it must never change.
    pub id: &'static str,
    /// As its file has it, so that a menu need not fetch that.
    pub title: &'static str,
}

pub const BUILT_IN: &[BuiltIn] = &[
    BuiltIn { id: "control-flow", title: "Reading a control-flow graph" },
    BuiltIn { id: "phis", title: "What a phi is" },
    BuiltIn { id: "dominance", title: "Dominance and frontiers" },
    BuiltIn { id: "building-ssa", title: "Building SSA" },
    BuiltIn { id: "liveness", title: "Live variables" },
    BuiltIn {
        id: "reaching-and-available",
        title: "Reaching definitions and available expressions",
    },
    BuiltIn { id: "lattices", title: "Lattices, constants and widening" },
    BuiltIn { id: "cleaning-up", title: "Cleaning up blocks" },
    BuiltIn { id: "selects", title: "Turning branches into selects" },
    BuiltIn { id: "hoisting-and-sinking", title: "Hoisting and sinking" },
    BuiltIn { id: "switches", title: "From switches to tables" },
    BuiltIn { id: "jump-threading", title: "Jump threading" },
    BuiltIn { id: "constants", title: "Constants and SCCP" },
    BuiltIn { id: "dead-code", title: "Dead code" },
    BuiltIn { id: "value-numbering", title: "Value numbering and redundancy" },
    BuiltIn { id: "inlining", title: "Inlining" },
    BuiltIn { id: "leaving-ssa", title: "Leaving SSA" },
    BuiltIn { id: "your-own-pass", title: "Debugging your own pass" },
];

impl BuiltIn {
    pub fn with_id(id: &str) -> Option<&'static BuiltIn> {
        BUILT_IN.iter().find(|lesson| lesson.id == id)
    }

    /// From the top of the checkout, and of the site.
    pub fn path(&self) -> String {
        format!("lessons/{}.md", self.id)
    }
}
