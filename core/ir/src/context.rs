//! Everything that the functions of one module share.

use std::cell::RefCell;
use std::ops::Index;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

use crate::canonical::canonical;
use crate::interner::{Interner, Tail};
use crate::{
    Attribute, Attrs, Call, CallId, Compound, CompoundType, Const, ConstData, DataLayout, DebugId,
    DebugRecord, Global, Indices, Md, Metadata, Name, StructBody, Symbol, Type,
};

/// Index it with an id to get the item: `&context[symbol]` is a `&str`.
pub struct Context {
    /// Empty if the module names no target.
    pub triple: String,
    pub data_layout: DataLayout,
    pub named_structs: FxHashMap<Name, StructBody>,
    pub attribute_groups: FxHashMap<u32, Attrs>,
    /// The definitions of `!0`, `!1`, …. Those that no rewrite reads may be left out.
    pub numbered_metadata: FxHashMap<u32, Md>,
    globals: RefCell<FxHashMap<Name, Rc<Global>>>,
    /// See [`Context::remembered_field_offset`].
    pub(crate) field_offsets: RefCell<FxHashMap<(Name, usize), Option<u64>>>,
    symbols: Interner<Symbol, str>,
    types: Interner<Compound, CompoundType>,
    constants: Interner<Const, ConstData>,
    attrs: Interner<Attrs, [Attribute]>,
    metadata: Interner<Md, Metadata>,
    calls: Interner<CallId, Call>,
    debug_records: Interner<DebugId, DebugRecord>,
    indices: Interner<Indices, [u32]>,
}

impl Default for Context {
    fn default() -> Context {
        let context = Context {
            triple: String::new(),
            data_layout: DataLayout::default(),
            named_structs: FxHashMap::default(),
            attribute_groups: FxHashMap::default(),
            numbered_metadata: FxHashMap::default(),
            globals: RefCell::default(),
            field_offsets: RefCell::default(),
            symbols: Interner::default(),
            types: Interner::default(),
            constants: Interner::default(),
            attrs: Interner::default(),
            metadata: Interner::default(),
            calls: Interner::default(),
            debug_records: Interner::default(),
            indices: Interner::default(),
        };
        assert_eq!(context.intern_attrs(&[]).index(), Attrs::NONE.index());
        context
    }
}

impl Context {
    pub fn symbol(&self, text: &str) -> Symbol {
        self.symbols.intern(text)
    }

    /// The symbol for `text`, if anything in the module has mentioned it.
    pub fn find_symbol(&self, text: &str) -> Option<Symbol> {
        self.symbols.find(text)
    }

    pub fn intern_type(&self, ty: CompoundType) -> Type {
        Type::Compound(self.types.intern(ty))
    }

    pub(crate) fn compound_types(&self) -> impl Iterator<Item = Type> {
        self.types.ids().map(Type::Compound)
    }

    /// Equal constants get one id, however they are spelled.
    pub fn intern_const(&self, constant: ConstData) -> Const {
        canonical(self, &constant).unwrap_or_else(|| self.constants.intern(constant))
    }

    pub fn intern_attrs(&self, attributes: &[Attribute]) -> Attrs {
        self.attrs.intern(attributes)
    }

    pub fn intern_metadata(&self, node: Metadata) -> Md {
        self.metadata.intern(node)
    }

    pub fn intern_call(&self, call: Call) -> CallId {
        self.calls.intern(call)
    }

    pub fn intern_debug(&self, record: DebugRecord) -> DebugId {
        self.debug_records.intern(record)
    }

    pub fn intern_indices(&self, indices: &[u32]) -> Indices {
        self.indices.intern(indices)
    }

    pub fn global(&self, name: Name) -> Option<Rc<Global>> {
        self.globals.borrow().get(&name).cloned()
    }

    /// In no particular order.
    pub fn globals(&self) -> Vec<Rc<Global>> {
        self.globals.borrow().values().cloned().collect()
    }

    /// Adds `global`, unless one of its name is already known.
    pub fn declare(&self, global: Global) {
        self.globals.borrow_mut().entry(global.name).or_insert_with(|| Rc::new(global));
    }
}

macro_rules! tables {
    ($($id:ty => $table:ident: $item:ty;)*) => {
        $(impl Index<$id> for Context {
            type Output = $item;
            #[inline]
            fn index(&self, id: $id) -> &$item {
                self.$table.get(id)
            }
        })*

        /// How many items each table of a context had at some moment.
        #[derive(Clone, Copy)]
        pub struct Watermark {
            $($table: usize,)*
        }

        /// All that a context has gained since a [`Watermark`].
        #[derive(Clone, PartialEq, Serialize, Deserialize)]
        pub struct Additions {
            implied_globals: Vec<Global>,
            $($table: Tail<<$item as ToOwned>::Owned>,)*
        }

        impl Context {
            /// A context for another version of this module. Ids mean the same in both, but it
            /// has its own target, globals, named structs, attribute groups and numbered metadata.
            pub fn sibling(&self) -> Context {
                Context { $($table: self.$table.shared(),)* ..Context::default() }
            }
        }

        /// Two workers that read one text start with equal contexts, and then each adds to its own.
        /// Ids can travel from one to the other together with the first one's additions.
        impl Context {
            pub fn watermark(&self) -> Watermark {
                Watermark { $($table: self.$table.len(),)* }
            }

            pub fn additions_since(&self, mark: Watermark) -> Additions {
                let globals = self.globals.borrow();
                let implied = globals.values().filter(|global| global.implied);
                Additions {
                    implied_globals: implied.map(|global| Global::clone(global)).collect(),
                    $($table: self.$table.tail(mark.$table),)*
                }
            }

            /// As [`Context::adopt`], for a context that has gained nothing since the watermark.
            /// Only this works on one that has siblings.
            pub fn append(&self, additions: Additions) {
                $(self.$table.append(additions.$table);)*
                additions.implied_globals.into_iter().for_each(|global| self.declare(global));
            }

            /// Forgets what this context has gained since the watermark, and takes `additions`
            /// instead. Every id then means what it means in the context that they came from.
            pub fn adopt(&mut self, additions: Additions) {
                self.globals.get_mut().retain(|_, global| !global.implied);
                additions.implied_globals.into_iter().for_each(|global| self.declare(global));
                $(self.$table.replace_tail(additions.$table);)*
            }
        }
    };
}

tables! {
    Symbol => symbols: str;
    Compound => types: CompoundType;
    Const => constants: ConstData;
    Attrs => attrs: [Attribute];
    Md => metadata: Metadata;
    CallId => calls: Call;
    DebugId => debug_records: DebugRecord;
    Indices => indices: [u32];
}
