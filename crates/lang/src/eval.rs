//! Runs short routines over registers. A result that is not finite is returned as it is, for the caller to count.

use crate::functions::curve;
use crate::{Fold, Op};
use std::ops::Range;

/// An index into the registers, which start with the params and the memories, and go on as [`Layout`] says.
/// A bool is 0 or 1, and a handle is the slot at which its thing starts in the readings, or NaN for nothing.
pub type Register = u32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Opcode {
    Apply(Op),
    /// The reading that lies the second operand past the handle in the first. For nothing it is NaN, or 0 if the third is 1.
    Field,
    /// The routine's call whose index is the first operand.
    Call,
    /// Ends the routine if the first operand is false. The second numbers this condition.
    Require,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction {
    pub opcode: Opcode,
    pub operands: [u32; 3],
    pub result: Register,
}

/// What does not fit in an instruction.
#[derive(Clone, Debug)]
pub(crate) enum Call {
    /// `bounds` and the register after it hold where the list starts and ends. An item for which `body` fails does not count.
    Over { fold: Fold, bounds: Register, width: usize, item: Register, body: Routine },
    /// The value, and both halves of each point.
    Curve(Box<[Register]>),
}

#[derive(Clone, Debug)]
pub struct Routine {
    pub(crate) instructions: Box<[Instruction]>,
    pub(crate) calls: Box<[Call]>,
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
            execute(self, readings, registers)?;
        }
        Ok(registers[self.result as usize])
    }
}

#[inline(never)]
fn execute(routine: &Routine, readings: &[f64], registers: &mut [f64]) -> Result<(), usize> {
    for Instruction { opcode, operands, result } in &routine.instructions {
        registers[*result as usize] = match *opcode {
            Opcode::Apply(op) => op.apply(
                #[inline(always)]
                |index| registers[operands[index] as usize],
            ),
            Opcode::Call => routine.calls[operands[0] as usize].run(readings, registers),
            Opcode::Field => match registers[operands[0] as usize] {
                handle if handle.is_nan() => [f64::NAN, 0.0][operands[2] as usize],
                handle => readings[handle as i32 as usize + operands[1] as usize],
            },
            Opcode::Require if registers[operands[0] as usize] == 0.0 => return Err(operands[1] as usize),
            Opcode::Require => continue,
        };
    }
    Ok(())
}

impl Call {
    #[inline(never)]
    fn run(&self, readings: &[f64], registers: &mut [f64]) -> f64 {
        match self {
            Call::Over { fold, bounds, width, item, body } => {
                let [start, end] = [0, 1].map(|side| registers[*bounds as usize + side] as usize);
                fold.over((start..end).step_by(*width).filter_map(|slot| {
                    registers[*item as usize] = slot as f64;
                    Some((slot as f64, body.run_guarded(readings, registers).ok()?))
                }))
            }
            Call::Curve(operands) => {
                let value = |register: Register| registers[register as usize];
                curve(value(operands[0]), operands[1..].as_chunks().0.iter().map(|point| point.map(value)))
            }
        }
    }
}

/// The id of what a handle names, or NaN.
pub fn id_of(handle: f64, readings: &[f64]) -> f64 {
    if handle.is_nan() { handle } else { readings[handle as usize] }
}

/// Where copies of the sensors and of a goal's item lie among the registers, so that reading one costs nothing.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(crate) sensors: Range<usize>,
    /// The item's handle. Its id and its fields follow.
    pub(crate) item: Register,
    /// Each list that an expression goes over, with the first of two registers for its bounds.
    pub(crate) lists: Vec<(usize, Register)>,
}

impl Layout {
    /// These say where the role's lists, and the brain's orders, lie in the readings.
    #[inline]
    pub fn load_lists(&self, lists: &[Range<usize>], orders: &[Range<usize>], registers: &mut [f64]) {
        for &(list, bounds) in &self.lists {
            let slots = lists.iter().chain(orders).nth(list).cloned().unwrap_or_default();
            registers[bounds as usize..][..2].copy_from_slice(&[slots.start as f64, slots.end as f64]);
        }
    }

    pub fn reads_lists(&self) -> bool {
        !self.lists.is_empty()
    }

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
