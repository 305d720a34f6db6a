//! A fluid toy: stable fluids on the GPU.

#![deny(unsafe_code)]

mod input;

mod picture;

mod settings;
