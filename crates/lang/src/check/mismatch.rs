//! Words the errors for arguments that do not fit, each with its likely mend.

use super::expression::Operand;
use super::{Checked, Checker};
use crate::functions::Signature;
use crate::{Binding, Diagnostic, Function, Op, Span, Type};

fn wrong_count(usage: &str, wanted: usize, found: usize, span: Span) -> Diagnostic {
    let name = usage.split('(').next().unwrap_or(usage);
    let noun = if wanted == 1 { "argument" } else { "arguments" };
    Diagnostic::at(span, format!("`{name}` takes {wanted} {noun}, but has {found}"))
        .help(format!("write `{usage}`"))
}

impl Checker<'_> {
    pub(super) fn check_count(
        &self,
        name: &str,
        wanted: &[Binding],
        found: usize,
        span: Span,
    ) -> Checked<()> {
        if wanted.len() == found {
            return Ok(());
        }
        let arguments =
            wanted.iter().map(|wanted| format!("{}: {}", wanted.name, self.brain.type_name(wanted.ty)));
        let usage = format!("{name}({})", arguments.collect::<Vec<_>>().join(", "));
        Err(wrong_count(&usage, wanted.len(), found, span))
    }

    pub(super) fn wrong_type(&self, what: &str, wanted: Type, found: Operand) -> Diagnostic {
        let (a_wanted, a_found) = (self.brain.a_type(wanted), self.brain.a_type(found.ty));
        let error = Diagnostic::new(format!("{what} must be {a_wanted}, not {a_found}"));
        Diagnostic { help: self.mend(wanted, found), ..error.label(found.span, format!("this is {a_found}")) }
    }

    pub(super) fn no_quantity(&self, what: &str, found: Operand) -> Diagnostic {
        let message = format!("{what} must be a quantity, not {}", self.brain.a_type(found.ty));
        Diagnostic { help: self.mend(Type::NUMBER, found), ..Diagnostic::at(found.span, message) }
    }

    /// The type of a function's result, or why it does not take these arguments.
    pub(super) fn result(&self, function: &Function, arguments: &[Operand], span: Span) -> Checked<Type> {
        if arguments.len() != function.arity() {
            let error = wrong_count(&function.usage(), function.arity(), arguments.len(), span);
            let over_list =
                format!("write `{}`, or `{}(VALUE for ITEM in LIST)`", function.usage(), function.name);
            return Err(if matches!(function.op, Op::Min | Op::Max) { error.help(over_list) } else { error });
        }
        let types: Vec<Type> = arguments.iter().map(|argument| argument.ty).collect();
        function.result(&types).ok_or_else(|| self.misfit(function, arguments, span))
    }

    fn misfit(&self, function: &Function, mut arguments: &[Operand], span: Span) -> Diagnostic {
        let what = format!("the argument of `{}`", function.name);
        match function.signature {
            Signature::Fixed(wanted, _) => {
                let found = arguments.iter().find(|argument| argument.ty != wanted);
                return self.wrong_type(&what, wanted, *found.expect("one argument does not fit"));
            }
            Signature::Choice if arguments[0].ty != Type::Bool => {
                return self.wrong_type("the test of `if`", Type::Bool, arguments[0]);
            }
            Signature::Choice => arguments = &arguments[1..],
            Signature::Blend if arguments[2].ty != Type::NUMBER => {
                return self.wrong_type("the share of `mix`", Type::NUMBER, arguments[2]);
            }
            Signature::Equality => {}
            _ => {
                if let Some(found) = arguments.iter().find(|argument| !argument.ty.is_quantity()) {
                    return self.no_quantity(&what, *found);
                }
            }
        }
        let first = arguments[0];
        match (function.signature, arguments.iter().find(|argument| argument.ty != first.ty)) {
            (Signature::Product(_), _) => Diagnostic::at(span, "the powers of this quantity are too large"),
            (_, Some(&other)) => self.unlike(function, first, other),
            (_, None) => {
                Diagnostic::at(first.span, format!("{} has no square root", self.brain.a_type(first.ty)))
                    .help("`sqrt` halves even powers, as in `sqrt(x * x)`")
            }
        }
    }

    fn unlike(&self, function: &Function, first: Operand, other: Operand) -> Diagnostic {
        let (a_first, an_other) = (self.brain.a_type(first.ty), self.brain.a_type(other.ty));
        let message = match function.op {
            Op::Add => format!("cannot add {an_other} to {a_first}"),
            Op::Subtract => format!("cannot subtract {an_other} from {a_first}"),
            _ => format!("`{}` needs like types, but has {a_first} and {an_other}", function.name),
        };
        let error = Diagnostic::new(message)
            .label(other.span, format!("this is {an_other}"))
            .label(first.span, format!("this is {a_first}"));
        let help =
            if first.ty == Type::NUMBER { self.mend(other.ty, first) } else { self.mend(first.ty, other) };
        Diagnostic { help, ..error }
    }

    fn mend(&self, wanted: Type, found: Operand) -> Option<String> {
        let role = &self.brain.role;
        let unit = |ty| role.usual_unit(ty).map(|unit| role.units[usize::from(unit)].name.as_str());
        let text = found.span.of(&self.brain.text);
        let is_literal = text.parse::<f64>().is_ok();
        let text = if text.len() > 40 { "..." } else { text };
        Some(match (found.ty, wanted) {
            (Type::NUMBER, Type::Quantity(_)) if is_literal => {
                format!("give the number a unit, as in `{text} {}`", unit(wanted)?)
            }
            (Type::NUMBER, Type::ANGLE) => format!("if it counts degrees, write `deg2rad({text})`"),
            (Type::NUMBER, Type::Quantity(_)) => {
                format!("multiply it by a unit, as in `* 1 {}`", unit(wanted)?)
            }
            (Type::Quantity(_), Type::NUMBER) => {
                format!("divide it by a scale, as in `/ 10 {}`", unit(found.ty)?)
            }
            (Type::Quantity(_), Type::Bool) => {
                format!(
                    "compare it with something, as in `{}`",
                    format!("{text} > 0 {}", unit(found.ty)?).trim_end()
                )
            }
            (Type::LENGTH, Type::ANGLE) => "`atan2(y, x)` makes an angle of two lengths".into(),
            (Type::Bool, Type::Quantity(_)) => format!("turn it into a value, as in `if({text}, 1, 0)`"),
            (Type::Handle(kind), Type::Quantity(_) | Type::Bool) => {
                let fields = &self.brain.kinds[usize::from(kind)].fields;
                let field = fields.iter().rfind(|field| field.ty == wanted).or(fields.first())?;
                format!("read one of its fields, as in `{text}.{}`", field.name)
            }
            _ => return None,
        })
    }
}
