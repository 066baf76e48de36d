//! Turns checked code into routines, and a whole brain into its plan. It changes no bit of any result.
//! Lets and holes are written out, constants are worked out once, and a repeated part is computed once.

use crate::eval::{Call, Instruction, Layout, Opcode, Register, Routine};
use crate::{
    Brain, Goal, GoalPlan, Kind, Node, Op, Over, Plan, StepKind, StepPlan, Type, Values, enclosing, operands,
};

pub(crate) struct Compiler<'a> {
    pub layout: Layout,
    brain: &'a Brain,
    /// As they are before the first update.
    pub registers: Vec<f64>,
    is_constant: Vec<bool>,
    /// For results in between. Every routine uses the same ones.
    scratch: Vec<Register>,
    /// How many of those belong to the routines around this one.
    scratch_in_use: usize,
    instructions: Vec<Instruction>,
    calls: Vec<Call>,
}

/// How far back a constant or a repeated part is looked for, which keeps compiling linear.
const LOOK_BACK: usize = 64;

impl<'a> Compiler<'a> {
    pub fn new(brain: &'a Brain) -> Self {
        let sensors = brain.params.len() + brain.memories.len();
        let item = sensors + brain.role.sensor_slots;
        let own = item + 1 + brain.kinds.iter().map(Kind::width).max().unwrap_or(0);
        Compiler {
            layout: Layout { sensors: sensors..item, item: item as Register, lists: Vec::new() },
            brain,
            registers: vec![0.0; own],
            is_constant: vec![false; own],
            scratch: Vec::new(),
            scratch_in_use: 0,
            instructions: Vec::new(),
            calls: Vec::new(),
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
        let (instructions, calls) = (std::mem::take(&mut self.instructions), std::mem::take(&mut self.calls));
        Routine { instructions: instructions.into(), calls: calls.into(), result }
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

        let outer = (std::mem::take(&mut self.instructions), std::mem::take(&mut self.calls));
        self.scratch_in_use += outer.0.len();
        let condition = parts.get(1).map(|part| (0, &code[part.clone()]));
        let body = self.guarded(condition.as_slice(), &code[parts[0].clone()], &locals);
        self.scratch_in_use -= outer.0.len();
        (self.instructions, self.calls) = outer;

        let width = self.brain.kinds[usize::from(self.brain.list(over.list).kind)].width();
        self.call(Call::Over { fold: over.fold, bounds, width, item, body })
    }

    fn call(&mut self, call: Call) -> Register {
        self.calls.push(call);
        self.emit(Opcode::Call, &[self.calls.len() as u32 - 1])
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
        if handle == self.layout.item {
            handle + 1 + offset
        } else if self.is_constant[handle as usize] {
            self.layout.sensors.start as Register + self.registers[handle as usize] as Register + offset
        } else {
            self.emit(Opcode::Field, &[handle, offset, is_bool.into()])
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
        let place = self.scratch_in_use + self.instructions.len();
        if self.scratch.len() == place {
            let more = self.variable();
            self.scratch.push(more);
        }
        let result = self.scratch[place];
        self.instructions.push(Instruction { opcode, operands, result });
        result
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

    pub fn plan(&self) -> &Plan {
        self.plan.get_or_init(|| {
            let mut compiler = Compiler::new(self);
            let item = compiler.layout.item;
            let memories = self
                .memories
                .iter()
                .map(|memory| [&memory.start, &memory.next].map(|code| compiler.routine(code, &[])));
            let memories = memories.collect();
            let goals = self.goals.iter().map(|goal| plan_goal(self, goal, &[item], &mut compiler)).collect();
            let signatures = self.orders().iter().map(|order| {
                let types: Vec<String> =
                    order.arguments().iter().map(|field| self.type_name(field.ty)).collect();
                signature(&format!("{}({})", order.name, types.join(",")))
            });
            Plan {
                registers: compiler.registers,
                layout: compiler.layout,
                memories,
                goals,
                signatures: signatures.collect(),
                unread: self.unread(),
            }
        })
    }
}

/// FNV-1a, cut to the 53 bits that a number of JSON or JavaScript holds.
fn signature(heading: &str) -> u64 {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    heading.bytes().fold(0xcbf2_9ce4_8422_2325, step) >> 11
}

fn plan_goal(brain: &Brain, goal: &Goal, item: &[Register], compiler: &mut Compiler) -> GoalPlan {
    let (mut steps, mut open_tasks) = (Vec::<StepPlan>::new(), Vec::<usize>::new());
    for (index, step) in goal.steps.iter().enumerate() {
        open_tasks.retain(|task| task + goal.steps[*task].size > index);
        let visible = open_tasks.last().map_or(item, |task| &steps[*task].locals);
        let arguments = step.arguments.iter().map(|code| compiler.routine(code, visible)).collect();
        let mut locals = Vec::new();
        if step.kind == StepKind::Task {
            locals.resize_with(step.arguments.len(), || compiler.variable());
            open_tasks.push(index);
        }
        steps.push(StepPlan { arguments, locals });
    }
    let may_read_item = |node: &Node| matches!(node, Node::Local(_) | Node::Hole(_));
    let conditions: Vec<(u32, &[Node])> =
        (0..).zip(goal.conditions.iter().map(|(code, _)| &**code)).collect();
    let common = conditions.iter().take_while(|(_, code)| !code.iter().any(may_read_item)).count();
    GoalPlan {
        common: compiler.guarded(&conditions[..common], &[Node::Truth(true)], item),
        score: compiler.guarded(&conditions[common..], &goal.desire, item),
        item_width: goal.list.map_or(1, |list| brain.kinds[usize::from(list.kind)].width()),
        margin: goal.margin.as_ref().map(|code| compiler.routine(code, item)),
        steps,
    }
}
