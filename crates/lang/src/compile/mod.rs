//! Turns checked code into routines. It changes no bit of any result.
//! Lets and holes are written out, constants are worked out once, and a repeated part is computed once.

mod scoring;

use crate::eval::{Call, Instruction, Opcode, Register, Routine};
use crate::layout::Layout;
use crate::{Brain, Kind, Node, Op, Over, Type, Values, enclosing, operands};
use scoring::ItemLoop;
use std::ops::Range;

pub(crate) struct Compiler<'a> {
    pub layout: Layout,
    brain: &'a Brain,
    /// As the layout's item, for the one that is being scored.
    scored: Range<Register>,
    /// As they are before the first update.
    pub registers: Vec<f64>,
    is_constant: Vec<bool>,
    /// For results in between. Every routine uses the same ones.
    scratch: Vec<Register>,
    /// How many of those belong to the routines around this one.
    scratch_in_use: usize,
    draft: Draft,
}

/// A routine in the making.
#[derive(Default)]
struct Draft {
    instructions: Vec<Instruction>,
    calls: Vec<Call>,
    /// Those that are sure to have run by now, and whose results still hold.
    known: Vec<Instruction>,
    /// While it scores the items of a list.
    item_loop: Option<ItemLoop>,
}

/// A jump to here leaves the routine.
const OUT: u32 = u32::MAX;

/// How far back a constant or a repeated part is looked for, which keeps compiling linear.
const LOOK_BACK: usize = 64;

impl<'a> Compiler<'a> {
    pub fn new(brain: &'a Brain) -> Self {
        let sensors = brain.params.len() + brain.memories.len();
        let item = sensors + brain.role.sensor_slots;
        let item_width = 1 + brain.kinds.iter().map(Kind::width).max().unwrap_or(0);
        let own = item + 2 * item_width;
        Compiler {
            layout: Layout { sensors: sensors..item, item: item as Register, lists: Vec::new() },
            brain,
            scored: (item + item_width) as Register..own as Register,
            registers: vec![0.0; own],
            is_constant: vec![false; own],
            scratch: Vec::new(),
            scratch_in_use: 0,
            draft: Draft::default(),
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
        self.finish(result)
    }

    fn finish(&mut self, result: Register) -> Routine {
        let Draft { instructions, calls, .. } = std::mem::take(&mut self.draft);
        Routine { instructions: instructions.into(), calls: calls.into(), result }
    }

    /// Gives each memory its next value in turn. Its result counts the values that were not finite.
    pub fn memories(&mut self) -> Routine {
        let (brain, faults) = (self.brain, self.variable());
        for (memory, register) in brain.memories.iter().zip(brain.params.len() as Register..) {
            let value = self.value(&memory.next, &[]);
            self.push(Opcode::Remember, 0, [value, faults, 0], register);
            self.draft.known.clear();
        }
        self.finish(faults)
    }

    /// A comparison that was made only for this condition becomes part of its jump.
    fn require(&mut self, condition: &[Node], locals: &[Register], tag: u16, number: u32) {
        let known = self.draft.known.len();
        let holds = self.value(condition, locals);
        let root = self.draft.known[known..].last().filter(|root| root.result == holds);
        let (opcode, a, b) = match root.map(|root| (root.opcode, root.operands)) {
            Some((Opcode::Not, [a, ..])) => (Opcode::RequireNot, a, 0),
            Some((Opcode::Less, [a, b, _]) | (Opcode::Greater, [b, a, _])) => (Opcode::RequireLess, a, b),
            Some((Opcode::AtMost, [a, b, _]) | (Opcode::AtLeast, [b, a, _])) => (Opcode::RequireAtMost, a, b),
            _ => (Opcode::Require, holds, 0),
        };
        if opcode != Opcode::Require {
            self.draft.known.pop();
            self.draft.instructions.pop();
        }
        self.push(opcode, tag, [a, b, OUT], number);
    }

    fn value(&mut self, code: &[Node], locals: &[Register]) -> Register {
        let (brain, mut stack) = (self.brain, Vec::<Register>::new());
        // The operands of an expression over a list are compiled with it.
        let within = code.iter().any(|node| matches!(node, Node::Over(_))).then(|| enclosing(code));
        for (at, &node) in code.iter().enumerate() {
            if within.as_ref().is_some_and(|within| within[at].is_some()) {
                continue;
            }
            let first = stack.len() - if let Node::Over(_) = node { 0 } else { node.arity() };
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
                Node::Local(local) | Node::Item { local, .. } => locals[usize::from(local)],
                Node::Sensor(slot) => self.layout.sensors.start as Register + Register::from(slot),
                Node::Field { kind, index } => {
                    let ty = brain.kinds[usize::from(kind)].fields[usize::from(index)].ty;
                    self.field(arguments[0], 1 + u32::from(index), ty == Type::Bool)
                }
                Node::Known => {
                    let id = self.field(arguments[0], 0, false);
                    self.apply(Op::Equal, &[id, id])
                }
                Node::Distance(kinds) => self.distance(kinds, arguments),
                Node::Curve(_) => self.call(Call::Curve(arguments.into())),
                Node::Over(over) => self.over(over, &code[..=at], locals),
                Node::Same { equal } => {
                    let ids = [0, 1].map(|side| self.field(arguments[side], 0, false));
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

    /// The code ends with its root.
    fn over(&mut self, over: Over, code: &[Node], locals: &[Register]) -> Register {
        let (list, parts) = (usize::from(over.list), operands(code, code.len() - 1));
        let known = self.layout.lists.iter().find(|known| known.0 == list).map(|known| known.1);
        let bounds = known.unwrap_or_else(|| {
            let [start, _end] = [self.variable(), self.variable()];
            self.layout.lists.push((list, start));
            start
        });
        let (item, mut locals) = (self.variable(), locals.to_vec());
        locals.resize(locals.len().max(usize::from(over.local) + 1), item);
        locals[usize::from(over.local)] = item;

        let outer = std::mem::take(&mut self.draft);
        self.scratch_in_use += outer.known.len();
        parts.get(1).inspect(|condition| self.require(&code[(*condition).clone()], &locals, 0, 0));
        let body = self.routine(&code[parts[0].clone()], &locals);
        self.scratch_in_use -= outer.known.len();
        self.draft = outer;

        let width = self.brain.kinds[usize::from(self.brain.list(over.list).kind)].width();
        self.call(Call::Over { fold: over.fold, bounds, width, item, body })
    }

    fn call(&mut self, call: Call) -> Register {
        self.draft.calls.push(call);
        self.emit(Opcode::Call, 0, &[self.draft.calls.len() as u32 - 1])
    }

    fn distance(&mut self, kinds: [u16; 2], things: &[Register]) -> Register {
        let places = kinds.map(|kind| self.brain.kinds[usize::from(kind)].place().expect("it was checked"));
        let sides = [0, 1].map(|axis| {
            let ends = [0, 1].map(|end| self.field(things[end], 1 + u32::from(places[end][axis]), false));
            self.apply(Op::Subtract, &ends)
        });
        self.apply(Op::Hypot, &sides)
    }

    fn field(&mut self, handle: Register, offset: u32, is_bool: bool) -> Register {
        if handle == self.layout.item || handle == self.scored.start {
            handle + 1 + offset
        } else if self.is_constant[handle as usize] {
            self.layout.sensors.start as Register + self.registers[handle as usize] as Register + offset
        } else {
            self.emit(Opcode::Field, 0, &[handle, offset, is_bool.into()])
        }
    }

    fn apply(&mut self, op: Op, arguments: &[Register]) -> Register {
        if arguments.iter().all(|argument| self.is_constant[*argument as usize]) {
            return self.constant(op.apply(|index| self.registers[arguments[index] as usize]));
        }
        self.emit(Opcode::of(op), op as u16, arguments)
    }

    /// The register of this value, which is worked out unless it is known.
    fn emit(&mut self, opcode: Opcode, tag: u16, given: &[u32]) -> Register {
        let operands = std::array::from_fn(|index| given.get(index).copied().unwrap_or(0));
        let known = recent_result(&self.draft.known, opcode, tag, operands);
        if let Some(result) = known.or_else(|| self.before_items(opcode, tag, operands, given.len())) {
            return result;
        }
        let place = self.scratch_in_use + self.draft.known.len();
        if self.scratch.len() == place {
            let more = self.variable();
            self.scratch.push(more);
        }
        let result = self.scratch[place];
        self.draft.known.push(Instruction { opcode, tag, operands, result });
        self.push(opcode, tag, operands, result);
        result
    }

    fn push(&mut self, opcode: Opcode, tag: u16, operands: [u32; 3], result: Register) {
        self.draft.instructions.push(Instruction { opcode, tag, operands, result });
    }
}

impl Brain {
    /// The code is compiled for this one use. A handle is the slot at which its thing starts.
    pub fn value_of(
        &self,
        code: &[Node],
        locals: &[f64],
        Values { readings, own, lists, orders }: Values,
    ) -> f64 {
        let mut compiler = Compiler::new(self);
        let variables: Vec<Register> = locals.iter().map(|_| compiler.variable()).collect();
        let routine = compiler.routine(code, &variables);
        let places = variables.iter().map(|local| *local as usize).chain(0..compiler.layout.sensors.start);
        places.zip(locals.iter().chain(own)).for_each(|(place, value)| compiler.registers[place] = *value);
        if !readings.is_empty() {
            compiler.layout.load_sensors(readings, &mut compiler.registers);
        }
        compiler.layout.load_lists(lists, orders, &mut compiler.registers);
        routine.run(readings, &mut compiler.registers)
    }

    /// Of code that has no locals, with every param and memory at 0.
    pub fn eval(&self, code: &[Node], readings: &[f64]) -> f64 {
        self.value_of(code, &[], Values { readings, ..Values::default() })
    }

    /// The value of code that reads no sensor, param or memory.
    pub fn constant(&self, code: &[Node]) -> f64 {
        match *code {
            [Node::Literal { number, unit }] => number * self.role.units[usize::from(unit)].scale,
            _ => self.eval(code, &[]),
        }
    }
}

/// Of a late one of these that does the same.
fn recent_result(known: &[Instruction], opcode: Opcode, tag: u16, operands: [u32; 3]) -> Option<Register> {
    let mut recent = known.iter().rev().take(LOOK_BACK);
    recent.find(|it| (it.opcode, it.tag, it.operands) == (opcode, tag, operands)).map(|same| same.result)
}
