//! The data layout that `opt` assumes when a module names a target but gives no layout.

/// Only the parts that decide sizes, alignments and register widths.
pub(super) fn default_layout(triple: &str) -> &'static str {
    let is = |word| triple.contains(word);
    match triple.split('-').next().unwrap_or("") {
        "x86_64" | "amd64" if is("gnux32") => "p:32:32-i64:64-i128:128-f80:128-n8:16:32:64",
        "x86_64" | "x86_64h" | "amd64" => {
            "p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64"
        }
        "i386" | "i486" | "i586" | "i686" => match () {
            () if is("windows") || is("win32") => "p:32:32-i64:64-i128:128-f80:128-n8:16:32",
            () if is("apple") => "p:32:32-i128:128-f64:32:64-f80:128-n8:16:32",
            () => "p:32:32-i128:128-f64:32:64-f80:32-n8:16:32",
        },
        "aarch64" | "arm64" | "arm64e" | "riscv64" | "wasm64" | "powerpc64le" | "ppc64le" => {
            "i64:64-i128:128-n32:64"
        }
        "powerpc64" | "ppc64" | "aarch64_be" => "E-i64:64-i128:128-n32:64",
        "wasm32" => "p:32:32-i64:64-i128:128-n32:64",
        "riscv32" => "p:32:32-i64:64-n32",
        arm if arm.starts_with("arm") || arm.starts_with("thumb") => "p:32:32-i64:64-v128:64-n32",
        _ => "",
    }
}
