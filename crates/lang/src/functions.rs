//! The one table of operators and functions.
//! The parser, the checker, the evaluator, the search and the reference page all read it.

use crate::{Type, angle};
use Notation::{Call, Infix, Prefix};
use Signature::{Blend, Choice, Equality, Fixed, Like, LikeTo, Product, Root};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Notation {
    /// With its precedence: higher binds tighter.
    Infix(u8),
    Prefix(u8),
    Call,
}

pub(crate) const COMPARISON: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Signature {
    /// Each argument has the first type; the result has the second.
    Fixed(Type, Type),
    /// Quantities of one type give that type.
    Like,
    /// Quantities of one type give this type.
    LikeTo(Type),
    /// Any two values of one type give a bool.
    Equality,
    /// The second argument's powers are added this many times.
    Product(i8),
    Root,
    Choice,
    /// Two quantities of one type, and a number, give that type.
    Blend,
}

#[derive(Debug)]
pub struct Function {
    pub op: Op,
    pub name: &'static str,
    pub arguments: &'static [&'static str],
    pub help: &'static str,
    pub(crate) notation: Notation,
    pub(crate) signature: Signature,
}

macro_rules! functions {
    ($($op:ident $name:literal $notation:expr, $signature:expr, |$($argument:ident),+| $value:expr, $help:literal;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub enum Op { $($op),+ }

        pub const FUNCTIONS: &[Function] = &[$(Function {
            op: Op::$op,
            name: $name,
            arguments: &[$(stringify!($argument)),+],
            help: $help,
            notation: $notation,
            signature: $signature,
        }),+];

        impl Op {
            #[inline(always)]
            pub(crate) fn apply(self, argument: impl Fn(usize) -> f64) -> f64 {
                match self {
                    $(Op::$op => {
                        // A build for size would not inline `array::from_fn`.
                        let mut taken = 0;
                        $(taken += 1; let $argument = argument(taken - 1);)+
                        $value
                    })+
                }
            }
        }
    };
}

const BOOL: Type = Type::Bool;
const NUMBER: Type = Type::NUMBER;
const ANGLE: Type = Type::ANGLE;

functions! {
    Or "or" Infix(1), Fixed(BOOL, BOOL), |a, b| truth(a != 0.0 || b != 0.0), "True if either is";
    And "and" Infix(2), Fixed(BOOL, BOOL), |a, b| truth(a != 0.0 && b != 0.0), "True if both are";
    Not "not" Prefix(3), Fixed(BOOL, BOOL), |a| truth(a == 0.0), "The opposite";
    Less "<" Infix(COMPARISON), LikeTo(BOOL), |a, b| truth(a < b), "Less than";
    AtMost "<=" Infix(COMPARISON), LikeTo(BOOL), |a, b| truth(a <= b), "At most";
    Greater ">" Infix(COMPARISON), LikeTo(BOOL), |a, b| truth(a > b), "Greater than";
    AtLeast ">=" Infix(COMPARISON), LikeTo(BOOL), |a, b| truth(a >= b), "At least";
    Equal "==" Infix(COMPARISON), Equality, |a, b| truth(a == b), "Equal; for handles, the same thing";
    Unequal "!=" Infix(COMPARISON), Equality, |a, b| truth(differ(a, b)), "Different; false if either is NaN";
    Add "+" Infix(5), Like, |a, b| a + b, "The sum";
    Subtract "-" Infix(5), Like, |a, b| a - b, "The difference";
    Multiply "*" Infix(6), Product(1), |a, b| a * b, "The product";
    Divide "/" Infix(6), Product(-1), |a, b| a / b, "The quotient; dividing by 0 gives infinity or NaN";
    Negate "-" Prefix(7), Like, |a| -a, "The negative";
    If "if" Call, Choice, |test, yes, no| if test != 0.0 { yes } else { no }, "`yes` if the test holds, else `no`";
    Min "min" Call, Like, |a, b| least(a, b), "The smaller; NaN if either is";
    Max "max" Call, Like, |a, b| greatest(a, b), "The larger; NaN if either is";
    Clamp "clamp" Call, Like, |x, low, high| least(greatest(x, low), high), "`min(max(x, low), high)`";
    Abs "abs" Call, Like, |x| x.abs(), "The size, without the sign";
    Hypot "hypot" Call, Like, |x, y| libm::hypot(x, y), "The length of (x, y)";
    Sqrt "sqrt" Call, Root, |x| x.sqrt(), "The square root";
    Exp "exp" Call, Fixed(NUMBER, NUMBER), |x| libm::exp(x), "e to the power x";
    Log "log" Call, Fixed(NUMBER, NUMBER), |x| libm::log(x), "The natural logarithm";
    Tanh "tanh" Call, Fixed(NUMBER, NUMBER), |x| libm::tanh(x), "A smooth step from -1 to 1";
    Sin "sin" Call, Fixed(ANGLE, NUMBER), |a| libm::sin(a), "The sine";
    Cos "cos" Call, Fixed(ANGLE, NUMBER), |a| libm::cos(a), "The cosine";
    Atan2 "atan2" Call, LikeTo(ANGLE), |y, x| libm::atan2(y, x), "The angle of (x, y), from +x toward +y";
    Dist "dist" Call, Fixed(ANGLE, ANGLE), |from, to| angle::dist(from, to), "The shortest turn, -pi to pi";
    Norm "norm" Call, Fixed(ANGLE, ANGLE), |a| angle::norm(a), "The same direction, -pi to pi";
    Deg2Rad "deg2rad" Call, Fixed(NUMBER, ANGLE), |x| x.to_radians(), "An angle of x degrees";
    Rad2Deg "rad2deg" Call, Fixed(ANGLE, NUMBER), |a| a.to_degrees(), "An angle's number of degrees";
    Tan "tan" Call, Fixed(ANGLE, NUMBER), |a| libm::tan(a), "The tangent";
    Asin "asin" Call, Fixed(NUMBER, ANGLE), |x| libm::asin(x), "The angle with this sine";
    Acos "acos" Call, Fixed(NUMBER, ANGLE), |x| libm::acos(x), "The angle with this cosine";
    AngleBetween "angle_between" Call, Fixed(ANGLE, ANGLE), |a, b| angle::dist(a, b).abs(), "`abs(dist(a, b))`, 0 to pi";
    Sign "sign" Call, LikeTo(NUMBER), |x| if x == 0.0 { 0.0 } else { x.signum() }, "-1, 0 or 1";
    Floor "floor" Call, Fixed(NUMBER, NUMBER), |x| x.floor(), "The whole number at or below";
    Ceil "ceil" Call, Fixed(NUMBER, NUMBER), |x| x.ceil(), "The whole number at or above";
    Round "round" Call, Fixed(NUMBER, NUMBER), |x| x.round(), "The nearest whole number; a half goes away from 0";
    Mod "mod" Call, Like, |x, step| x.rem_euclid(step) % step, "What is left of x after whole steps; never negative";
    Pow "pow" Call, Fixed(NUMBER, NUMBER), |x, power| power_of(x, power), "x to this power; NaN if either is";
    Between "between" Call, LikeTo(BOOL), |x, low, high| truth(low <= x && x <= high), "`low <= x and x <= high`";
    OrElse "or_else" Call, Like, |x, other| if x.is_nan() { other } else { x }, "x, or `other` if x is NaN, as what is not known is";
    Mix "mix" Call, Blend, |a, b, share| mix(a, b, share), "a at a share of 0, b at 1, and on a straight line elsewhere";
    Ramp "ramp" Call, LikeTo(NUMBER), |x, from, to| ramp(x, from, to), "0 up to `from`, 1 from `to` on, and straight between; `to` may be the lower";
    Logistic "logistic" Call, LikeTo(NUMBER), |x, middle, width| 1.0 / (1.0 + libm::exp((middle - x) / width)), "A smooth step from 0 to 1: 0.5 at `middle`, and 0.73 one `width` on; a negative width falls";
}

fn power_of(x: f64, power: f64) -> f64 {
    if x.is_nan() || power.is_nan() { f64::NAN } else { libm::pow(x, power) }
}

fn mix(a: f64, b: f64, share: f64) -> f64 {
    if a == b && share.is_finite() { a } else { a * (1.0 - share) + b * share }
}

fn ramp(x: f64, from: f64, to: f64) -> f64 {
    if from == to && !x.is_nan() {
        truth(x >= to)
    } else {
        least(greatest((x - from) / (to - from), 0.0), 1.0) + 0.0
    }
}

/// Straight between the two points next to x, and level past the ends. The points may come in any order.
/// Of two at one place, the earlier holds below it and the later from it on.
pub(crate) fn curve(x: f64, points: impl Iterator<Item = [f64; 2]>) -> f64 {
    let (mut below, mut above) = (None::<[f64; 2]>, None::<[f64; 2]>);
    for point in points {
        if x.is_nan() || point[0].is_nan() {
            return f64::NAN;
        } else if point[0] <= x {
            below = below.filter(|below| below[0] > point[0]).or(Some(point));
        } else {
            above = above.filter(|above| above[0] <= point[0]).or(Some(point));
        }
    }
    match (below, above) {
        (Some(below), Some(above)) => mix(below[1], above[1], ramp(x, below[0], above[0])),
        _ => below.or(above).map_or(f64::NAN, |point| point[1]),
    }
}

/// The two functions that are no [`Op`], since one takes things and the other a table: usage, types and meaning.
pub const OTHER_FUNCTIONS: [[&str; 3]; 2] = [
    [
        "curve(x, X1: Y1, X2: Y2, ...)",
        "a quantity, and points whose X has its type; gives the type of the Ys",
        "Straight lines between the points, and level past the outer ones",
    ],
    [
        "distance(a, b)",
        "two things that have `x` and `y`; gives their type",
        "How far apart they are, over the ground",
    ],
];

fn truth(holds: bool) -> f64 {
    f64::from(u8::from(holds))
}

fn differ(a: f64, b: f64) -> bool {
    a.partial_cmp(&b).is_some_and(|order| order.is_ne())
}

pub(crate) fn least(a: f64, b: f64) -> f64 {
    if a <= b || a.is_nan() { a } else { b }
}

pub(crate) fn greatest(a: f64, b: f64) -> f64 {
    if a >= b || a.is_nan() { a } else { b }
}

impl Op {
    pub fn function(self) -> &'static Function {
        &FUNCTIONS[self as usize]
    }

    /// A search takes it only when it is asked to. These are the rows from `tan` on.
    pub fn is_optional(self) -> bool {
        self as usize >= Op::Tan as usize
    }
}

impl Function {
    pub fn arity(&self) -> usize {
        self.arguments.len()
    }

    /// The result's type, if the function takes arguments of these types.
    pub fn result(&self, types: &[Type]) -> Option<Type> {
        let alike = |types: &[Type]| types.iter().all(|ty| *ty == types[0]);
        let like_quantities = alike(types) && types[0].is_quantity();
        match self.signature {
            Fixed(argument, result) => (alike(types) && types[0] == argument).then_some(result),
            Like => like_quantities.then_some(types[0]),
            LikeTo(result) => like_quantities.then_some(result),
            Equality => alike(types).then_some(BOOL),
            Product(power) => types[0].times(types[1], power),
            Root => types[0].root(),
            Choice => (types[0] == BOOL && alike(&types[1..])).then_some(types[1]),
            Blend => (alike(&types[..2]) && types[0].is_quantity() && types[2] == NUMBER).then_some(types[0]),
        }
    }

    /// How a use of it looks, as in `atan2(y, x)`.
    pub fn usage(&self) -> String {
        match self.notation {
            Infix(_) => self.arguments.join(&format!(" {} ", self.name)),
            Prefix(_) => format!("{}{}", self.prefix(), self.arguments[0]),
            Call => format!("{}({})", self.name, self.arguments.join(", ")),
        }
    }

    pub(crate) fn prefix(&self) -> String {
        if self.op == Op::Not { format!("{} ", self.name) } else { self.name.into() }
    }

    /// Its signature in words.
    pub fn takes(&self) -> String {
        match self.signature {
            Fixed(argument, result) => format!("{argument}; gives {result}"),
            Like if self.arity() == 1 => "any quantity; gives its type".into(),
            Like => "quantities of one type; gives that type".into(),
            LikeTo(result) => format!("quantities of one type; gives {result}"),
            Equality => "values of one type; gives bool".into(),
            Product(_) => "any quantities; combines their powers".into(),
            Root => "a quantity with even powers; halves them".into(),
            Blend => "two quantities of one type, and a number; gives that type".into(),
            Choice => "bool, then values of one type; gives that type".into(),
        }
    }
}
