//! Turns checked code into short routines over registers, and runs them.
//! Lets and holes are written out, constants are worked out once, and a repeated part is computed once.
//! None of this changes a bit of any result. One that is not finite is returned as it is, for the caller to count.

use crate::{Brain, Kind, Node, Op};
use std::ops::Range;

/// An index into the registers, which start with the params and the memories, and go on as [`Layout`] says.
/// A bool is 0 or 1, and a handle is the slot at which its thing starts in the readings.
pub type Register = u32;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Opcode {
    Apply(Op),
    /// The reading that lies the second operand past the handle in the first.
    Field,
    /// Ends the routine if the first operand is false. The second numbers this condition.
    Require,
}

#[derive(Clone, Copy, Debug)]
struct Instruction {
    opcode: Opcode,
    operands: [u32; 3],
    result: Register,
}

#[derive(Clone, Debug)]
pub struct Routine {
    instructions: Box<[Instruction]>,
    result: Register,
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
    sensors: Range<usize>,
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

pub(crate) struct Compiler<'a> {
    pub layout: Layout,
    brain: &'a Brain,
    /// As they are before the first update.
    pub registers: Vec<f64>,
    is_constant: Vec<bool>,
    /// For results in between. Every routine uses the same ones.
    scratch: Vec<Register>,
    instructions: Vec<Instruction>,
}

/// How far back a constant or a repeated part is looked for, which keeps compiling linear.
const LOOK_BACK: usize = 64;

impl<'a> Compiler<'a> {
    pub fn new(brain: &'a Brain) -> Self {
        let sensors = brain.params.len() + brain.memories.len();
        let item = sensors + brain.role.sensor_slots;
        let own = item + 1 + brain.kinds.iter().map(Kind::width).max().unwrap_or(0);
        Compiler {
            layout: Layout { sensors: sensors..item, item: item as Register },
            brain,
            registers: vec![0.0; own],
            is_constant: vec![false; own],
            scratch: Vec::new(),
            instructions: Vec::new(),
        }
    }

    pub fn variable(&mut self) -> Register {
        self.registers.push(0.0);
        self.is_constant.push(false);
        self.registers.len() as Register - 1
    }

    fn constant(&mut self, value: f64) -> Register {
        let holds_it = |at: &usize| self.is_constant[*at] && self.registers[*at].to_bits() == value.to_bits();
        let known = (0..self.registers.len()).rev().take(LOOK_BACK).find(holds_it);
        let at = known.unwrap_or_else(|| self.variable() as usize);
        (self.registers[at], self.is_constant[at]) = (value, true);
        at as Register
    }

    pub fn routine(&mut self, code: &[Node], locals: &[Register]) -> Routine {
        let result = self.value(code, locals);
        Routine { instructions: std::mem::take(&mut self.instructions).into(), result }
    }

    /// A routine that first asks these conditions, each with its number.
    pub fn guarded(&mut self, conditions: &[(u32, &[Node])], code: &[Node], locals: &[Register]) -> Routine {
        for (number, condition) in conditions {
            let holds = self.value(condition, locals);
            self.emit(Opcode::Require, &[holds, *number]);
        }
        self.routine(code, locals)
    }

    fn value(&mut self, code: &[Node], locals: &[Register]) -> Register {
        let (brain, mut stack) = (self.brain, Vec::<Register>::new());
        for &node in code {
            let first = stack.len() - node.arity();
            let arguments = &stack[first..];
            let register = match node {
                Node::Literal { number, unit } => {
                    self.constant(number * brain.role.units[usize::from(unit)].scale)
                }
                Node::Truth(holds) => self.constant(holds.into()),
                Node::Pi => self.constant(std::f64::consts::PI),
                Node::Thing(slot) => self.constant(slot.into()),
                Node::Param(index) => index.into(),
                Node::Memory(index) => brain.params.len() as Register + Register::from(index),
                Node::Local(index) => locals[usize::from(index)],
                Node::Sensor(slot) => self.layout.sensors.start as Register + Register::from(slot),
                Node::Field { index, .. } => self.field(arguments[0], 1 + u32::from(index)),
                Node::Same { equal } => {
                    let ids = [0, 1].map(|side| self.field(arguments[side], 0));
                    self.apply(if equal { Op::Equal } else { Op::Unequal }, &ids)
                }
                Node::Let { index, .. } => self.value(&brain.lets[usize::from(index)].code, arguments),
                Node::Hole(index) => match &brain.holes[usize::from(index)].code {
                    Some(code) => self.value(code, locals),
                    None => self.constant(f64::NAN),
                },
                Node::Op(op) => self.apply(op, arguments),
            };
            stack.truncate(first);
            stack.push(register);
        }
        stack[0]
    }

    fn field(&mut self, handle: Register, offset: u32) -> Register {
        if handle == self.layout.item {
            handle + 1 + offset
        } else if self.is_constant[handle as usize] {
            self.layout.sensors.start as Register + self.registers[handle as usize] as Register + offset
        } else {
            self.emit(Opcode::Field, &[handle, offset])
        }
    }

    fn apply(&mut self, op: Op, arguments: &[Register]) -> Register {
        if arguments.iter().all(|argument| self.is_constant[*argument as usize]) {
            return self.constant(op.apply(|index| self.registers[arguments[index] as usize]));
        }
        self.emit(Opcode::Apply(op), arguments)
    }

    fn emit(&mut self, opcode: Opcode, given: &[u32]) -> Register {
        let operands = std::array::from_fn(|index| given.get(index).copied().unwrap_or(0));
        let mut recent = self.instructions.iter().rev().take(LOOK_BACK);
        if let Some(same) = recent.find(|known| known.opcode == opcode && known.operands == operands) {
            return same.result;
        }
        if self.scratch.len() == self.instructions.len() {
            let more = self.variable();
            self.scratch.push(more);
        }
        let result = self.scratch[self.instructions.len()];
        self.instructions.push(Instruction { opcode, operands, result });
        result
    }
}

impl Brain {
    /// The value of code that has no locals, with every param and memory at 0. It is compiled for this one use.
    pub fn eval(&self, code: &[Node], readings: &[f64]) -> f64 {
        let mut compiler = Compiler::new(self);
        let routine = compiler.routine(code, &[]);
        if !readings.is_empty() {
            compiler.layout.load_sensors(readings, &mut compiler.registers);
        }
        routine.run(readings, &mut compiler.registers)
    }

    /// The value of code that reads no sensor, param or memory.
    pub fn constant(&self, code: &[Node]) -> f64 {
        match *code {
            [Node::Literal { number, unit }] => number * self.role.units[usize::from(unit)].scale,
            _ => self.eval(code, &[]),
        }
    }
}
