//! Runs checked code. A result that is not finite is returned as it is, for the caller to count.

use crate::{Brain, Node, Op};

/// What an expression can read.
#[derive(Clone, Copy, Default)]
pub struct Inputs<'a> {
    pub readings: &'a [f64],
    pub params: &'a [f64],
    pub memories: &'a [f64],
}

impl Brain {
    /// The caller lends the stack, and gets it back as it was. The locals lie on it, from `frame` on.
    /// A bool is 0 or 1, and a handle is the slot at which its thing starts.
    pub fn eval(&self, code: &[Node], inputs: &Inputs, stack: &mut Vec<f64>, frame: usize) -> f64 {
        let height = stack.len();
        // The top of the stack stays in a register, so the first push saves a dummy.
        let mut top = 0.0;
        macro_rules! push {
            ($value:expr) => {{
                stack.push(top);
                $value
            }};
        }
        for node in code {
            top = match *node {
                Node::Op(op) => op.apply(stack, top),
                Node::Literal { number, unit } => push!(number * self.role.units[usize::from(unit)].scale),
                Node::Sensor(slot) => push!(inputs.readings[usize::from(slot)]),
                Node::Param(index) => push!(inputs.params[usize::from(index)]),
                Node::Memory(index) => push!(inputs.memories[usize::from(index)]),
                Node::Local(index) => push!(stack[frame + usize::from(index)]),
                Node::Thing(slot) => push!(f64::from(slot)),
                Node::Truth(holds) => push!(f64::from(u8::from(holds))),
                Node::Pi => push!(std::f64::consts::PI),
                Node::Field { index, .. } => inputs.readings[top as u32 as usize + 1 + usize::from(index)],
                Node::Same { equal } => {
                    let first = stack.last_mut().expect("the checker balances the stack");
                    *first = inputs.readings[*first as usize];
                    if equal { Op::Equal } else { Op::Unequal }.apply(stack, inputs.readings[top as usize])
                }
                Node::Let { index, arity } => push!({
                    let arguments = stack.len() - usize::from(arity);
                    let value = self.eval(&self.lets[usize::from(index)].code, inputs, stack, arguments);
                    stack.truncate(arguments);
                    value
                }),
                Node::Hole(index) => push!(match &self.holes[usize::from(index)].code {
                    Some(code) => self.eval(code, inputs, stack, frame),
                    None => f64::NAN,
                }),
            };
        }
        stack.truncate(height);
        top
    }

    /// The value of code that reads no sensor, param or memory.
    pub fn constant(&self, code: &[Node]) -> f64 {
        self.eval(code, &Inputs::default(), &mut Vec::new(), 0)
    }
}
