//! Any bytes are read or refused with a message, and what was read prints as text that reads again.

#![no_main]

use phiscope_llvm::{ReadError, decode, print_function, read};

fn reprint(text: String) -> Result<String, ReadError> {
    let module = read(text)?;
    for outline in module.functions() {
        print_function(&module.function(outline.index)?);
    }
    module.notes(0..module.functions().len()).iter().for_each(|note| drop(note.to_string()));
    module.print()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let outcome = match reprint(decode(bytes).into()) {
        Ok(printed) => reprint(printed.clone()).map_err(|error| format!("{error}\nin\n{printed}")),
        Err(error) => Ok(error.to_string()),
    };
    if let Err(fault) = outcome {
        panic!("the printed module does not read: {fault}");
    }
});
