//! The names that the Simple notation gives to values: those of the source's variables. Like signs,
//! they only decide what people are shown, and no rewrite may ask for them.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::{Block, Function, Inst, Name, Op, Type, Value};

#[derive(Clone, Debug, Default)]
pub struct SourceNames {
    /// By stack slot.
    pub variables: FxHashMap<Inst, Variable>,
    pub versions: FxHashMap<Value, Version>,
    /// By struct type and index.
    pub fields: FxHashMap<(Type, u64), String>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    /// How many subscripts have been given out.
    pub subscripts: u32,
    /// The subscript of the phi that promoting it puts in each block.
    pub phis: FxHashMap<Block, u32>,
}

/// One of the values that a variable has, once its slot is promoted.
#[derive(Clone, Copy, Debug)]
pub struct Version {
    pub slot: Inst,
    /// A variable that is assigned only once needs none.
    pub subscript: Option<u32>,
    /// The store that assigns it. The value takes the variable's name when that is removed.
    pub store: Option<Inst>,
}

impl SourceNames {
    pub fn name_of(&self, version: Version) -> String {
        self.variables[&version.slot].name.clone()
            + &version.subscript.map(subscript).unwrap_or_default()
    }
}

impl Variable {
    pub fn named(name: String) -> Variable {
        Variable { name, subscripts: 0, phis: FxHashMap::default() }
    }
}

impl Function {
    /// The version of a variable that `value` is, in the function as it is now.
    pub fn version_of(&self, value: Value) -> Option<Version> {
        let version = *self.source_names.as_ref()?.versions.get(&value)?;
        version.store.is_none_or(|store| !self.has_inst(store)).then_some(version)
    }

    /// What the Simple notation calls a parameter, a slot or an instruction's result.
    pub fn source_name(&self, value: Value) -> Cow<'_, str> {
        match self.own_name(value) {
            name if self.is_used_beside_its_slot(value, &name) => {
                self.unlike_any_name(format!("{name}₀"))
            }
            name => name,
        }
    }

    fn own_name(&self, value: Value) -> Cow<'_, str> {
        let variable = |slot: Inst| Some(&self.source_names.as_ref()?.variables.get(&slot)?.name);
        let version = self.version_of(value);
        let name = version.map(|version| version.slot).or(value.as_inst()).and_then(variable);
        match (name, version.and_then(|version| version.subscript), self.name_of(value)) {
            (Some(name), Some(number), _) => {
                self.unlike_any_name(name.clone() + &subscript(number))
            }
            (Some(name), None, _) => name.into(),
            (None, _, Name::Text(name)) => match &self.context[name] {
                // `x.val` would read as a field of `x`.
                name if name.contains('.') && self.is_temporary(value) => {
                    let joint = if name.contains('_') { "__" } else { "_" };
                    self.unlike_any_name(name.replace('.', joint))
                }
                name => name.into(),
            },
            (None, _, Name::Number(number)) => self.unlike_any_name(format!("t{number}")),
            (None, _, Name::None) => "".into(),
        }
    }

    /// Whether a value or a block of this function has ever had `name`.
    pub fn has_used_name(&self, name: &str) -> bool {
        self.context.find_symbol(name).is_some_and(|symbol| self.names.contains(&symbol))
    }

    /// Whether one of its values could be shown as `name`.
    pub fn may_show_name(&self, name: &str) -> bool {
        self.has_used_name(name)
            || name.strip_prefix('t').is_some_and(|rest| rest.parse::<u32>().is_ok())
    }

    pub fn has_variable_named(&self, name: &str) -> bool {
        let mut variables = self.source_names.iter().flat_map(|names| names.variables.values());
        self.may_show_name(name)
            && (variables.any(|variable| variable.name == name)
                || self.args().any(|arg| self.source_name(arg.into()) == name))
    }

    /// A parameter shares its name with its slot. If a pass gives it a use of its own while the
    /// slot is still there, the two need different names.
    fn is_used_beside_its_slot(&self, value: Value, name: &str) -> bool {
        let (Value::Arg(_), Some(names), [store, _, ..]) =
            (value, &self.source_names, self.use_list(value))
        else {
            return false;
        };
        let slot = self[*store].operands.get(1).filter(|_| matches!(self[*store].op, Op::Store(_)));
        let Some(slot) = slot.and_then(|slot| slot.as_inst()) else { return false };
        let is_never_reassigned =
            names.versions.get(&value).is_some_and(|it| it.subscript.is_none());
        names.variables.get(&slot).is_some_and(|variable| variable.name == name)
            && self.only_user(value).is_none()
            && !is_never_reassigned
    }

    fn is_temporary(&self, value: Value) -> bool {
        self.definition(value).is_some_and(|data| !matches!(data.op, Op::Alloca { .. }))
    }

    fn unlike_any_name(&self, mut name: String) -> Cow<'_, str> {
        while self.has_used_name(&name) {
            name.push('′');
        }
        name.into()
    }
}

fn subscript(number: u32) -> String {
    let lowered = |digit: u8| char::from_u32('₀' as u32 + u32::from(digit - b'0'));
    number.to_string().bytes().filter_map(lowered).collect()
}
