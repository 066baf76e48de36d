mod arbitration;
mod bench;
mod composites;
mod properties;
