//! A routine for every expression that a brain runs, laid out as the brain is. All of its seats share one plan.

use crate::eval::{Compiler, Layout, Register, Routine};
use crate::{Brain, Goal, Node, StepKind, Unread};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

#[derive(Clone, Debug)]
pub struct Plan {
    /// As they are before the first update, but for the params, which a seat fills in.
    pub registers: Vec<f64>,
    pub layout: Layout,
    /// Each memory's start, and its next value.
    pub memories: Vec<[Routine; 2]>,
    pub goals: Vec<GoalPlan>,
    /// Stands for each order's name and types. It is compared within one process only, and never stored.
    pub signatures: Vec<u64>,
    pub unread: Unread,
}

#[derive(Clone, Debug)]
pub struct GoalPlan {
    /// The first conditions, which do not read the item, and need to be run only once in an update.
    pub common: Routine,
    /// The other conditions, and the desire.
    pub score: Routine,
    /// The readings of one item.
    pub item_width: usize,
    pub margin: Option<Routine>,
    pub steps: Vec<StepPlan>,
}

#[derive(Clone, Debug)]
pub struct StepPlan {
    pub arguments: Vec<Routine>,
    /// For a task: where its arguments go, for its children to read.
    pub locals: Vec<Register>,
}

impl Brain {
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
            let signatures = self.kinds[self.role.kinds.len()..].iter().map(|order| {
                let types: Vec<String> = order.fields.iter().map(|field| self.type_name(field.ty)).collect();
                BuildHasherDefault::<DefaultHasher>::new().hash_one((&order.name, types))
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
