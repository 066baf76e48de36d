mod arbitration;
mod bench;
mod composites;
mod inquiry;
mod lists;
mod phases;
mod properties;
mod scripts;
