//! The probe's Go sources and the witnesses are embedded, and Cargo cannot see that by itself.

fn main() {
    println!("cargo::rerun-if-changed=probe");
    println!("cargo::rerun-if-changed=corpus/witnesses");
}
