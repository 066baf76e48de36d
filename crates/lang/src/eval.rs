//! Runs short routines over registers. A result that is not finite is returned as it is, for the caller to count.

use crate::Op;
use std::ops::Range;

/// An index into the registers, which start with the params and the memories, and go on as [`Layout`] says.
/// A bool is 0 or 1, and a handle is the slot at which its thing starts in the readings.
pub type Register = u32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Opcode {
    Apply(Op),
    /// The reading that lies the second operand past the handle in the first.
    Field,
    /// Ends the routine if the first operand is false. The second numbers this condition.
    Require,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction {
    pub opcode: Opcode,
    pub operands: [u32; 3],
    pub result: Register,
}

#[derive(Clone, Debug)]
pub struct Routine {
    pub(crate) instructions: Box<[Instruction]>,
    pub(crate) result: Register,
}

impl Routine {
    /// For one that has no conditions.
    #[inline(always)]
    pub fn run(&self, readings: &[f64], registers: &mut [f64]) -> f64 {
        self.run_guarded(readings, registers).unwrap_or(f64::NAN)
    }

    /// Its value, or the number of the first condition that fails.
    #[inline(always)]
    pub fn run_guarded(&self, readings: &[f64], registers: &mut [f64]) -> Result<f64, usize> {
        // Many are a lone sensor or constant, and not worth a call.
        if !self.instructions.is_empty() {
            execute(&self.instructions, readings, registers)?;
        }
        Ok(registers[self.result as usize])
    }
}

#[inline(never)]
fn execute(instructions: &[Instruction], readings: &[f64], registers: &mut [f64]) -> Result<(), usize> {
    for Instruction { opcode, operands, result } in instructions {
        let operand = |index: usize| registers[operands[index] as usize];
        registers[*result as usize] = match *opcode {
            Opcode::Apply(op) => op.apply(operand),
            Opcode::Field => readings[operand(0) as i32 as usize + operands[1] as usize],
            Opcode::Require if operand(0) == 0.0 => return Err(operands[1] as usize),
            Opcode::Require => continue,
        };
    }
    Ok(())
}

/// Where copies of the sensors and of a goal's item lie among the registers, so that reading one costs nothing.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(crate) sensors: Range<usize>,
    /// The item's handle. Its id and its fields follow.
    pub(crate) item: Register,
}

impl Layout {
    #[inline]
    pub fn load_sensors(&self, readings: &[f64], registers: &mut [f64]) {
        registers[self.sensors.clone()].copy_from_slice(&readings[..self.sensors.len()]);
    }

    /// Makes the thing in these slots the item that a goal's expressions read.
    #[inline]
    pub fn load_item(&self, slots: Range<usize>, readings: &[f64], registers: &mut [f64]) {
        let item = &mut registers[self.item as usize..][..=slots.len()];
        item[0] = f64::from(slots.start as u32);
        item[1..].copy_from_slice(&readings[slots]);
    }
}
