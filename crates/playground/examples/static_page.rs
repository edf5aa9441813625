//! Prints the page that `scripts/site` puts beside the WebAssembly.

fn main() {
    print!("{}", rosenblatt_playground::static_page());
}
