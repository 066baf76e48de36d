//! The committed header is what cbindgen writes. `SPARRER_HEADER=1` lets this test write it anew.

use std::path::Path;

#[test]
fn the_header_is_that_of_the_code() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let bindings =
        cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs")).generate().unwrap();
    let (path, mut header) = (folder.join("include/sparrer.h"), Vec::new());
    bindings.write(&mut header);
    if std::env::var_os("SPARRER_HEADER").is_some() {
        std::fs::write(&path, &header).unwrap();
    }
    let [stored, header] =
        [std::fs::read(path).unwrap(), header].map(|it| String::from_utf8(it).unwrap().replace('\r', ""));
    assert!(stored == header, "run this test with SPARRER_HEADER=1");
}
