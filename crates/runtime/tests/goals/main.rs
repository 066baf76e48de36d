mod arbitration;
mod bench;
mod composites;
mod inquiry;
mod properties;
mod scripts;
