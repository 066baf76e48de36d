//! Typed names as a header for C and C++.

use super::names::{self, Case, Holds, Member, Scope, doc, spelled};
use sparrer_lang::Role;

/// Keywords of both languages, and macros that common headers define in lower case.
const TAKEN: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class \
    co_await co_return co_yield compl complex concept const const_cast consteval constexpr constinit continue decltype default delete \
    do double dynamic_cast else enum errno explicit export extern false far float for friend goto if inline int interface linux long \
    mutable namespace near new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast \
    requires restrict return short signed size_t sizeof small static static_assert static_cast stderr stdin stdout struct switch \
    template this thread_local throw true try typedef typeid typename typeof uint32_t union unix unsigned using virtual void \
    volatile wchar_t while xor xor_eq";

struct Header<'a> {
    role: &'a Role,
    /// Of each kind: its struct, and the function that packs one.
    kinds: Vec<[String; 2]>,
}

/// The parts of a struct's code.
#[derive(Default)]
struct Parts {
    members: String,
    packing: String,
    /// What its lists add to the count of its numbers.
    items: String,
}

impl Header<'_> {
    fn parts(&self, members: &[Member], mut scope: Scope) -> Parts {
        let mut parts = Parts::default();
        for Member { name, holds, help } in members {
            let (own, out) = (scope.name(name), &mut parts);
            let (member, packing) = match *holds {
                Holds::Bool => (format!("bool {own}"), format!("*at++ = it->{own}")),
                Holds::Quantity => (format!("double {own}"), format!("*at++ = it->{own}")),
                Holds::Thing(kind) => {
                    let [ty, pack] = &self.kinds[kind];
                    (format!("const {ty} *{own}"), format!("at = {pack}(it->{own}, at)"))
                }
                Holds::List(kind) => {
                    let ([ty, pack], count) = (&self.kinds[kind], scope.name(&format!("{name}_count")));
                    out.items += &format!(" + {} * it->{count}", self.role.kinds[kind].width());
                    let each =
                        format!("for (size_t i = 0; i < it->{count}; i++) at = {pack}(it->{own} + i, at)");
                    (
                        format!("const {ty} *{own};\n    size_t {count}"),
                        format!("*at++ = (double)it->{count};\n    {each}"),
                    )
                }
            };
            out.members += &format!("{}    {member};\n", doc("    /** ", help, " */"));
            out.packing += &format!("    {packing};\n");
        }
        parts
    }

    fn kind(&self, kind: usize) -> String {
        let ([ty, pack], width) = (&self.kinds[kind], self.role.kinds[kind].width());
        let scope = Scope::new(Case::Snake, &format!("{TAKEN} id"));
        let Parts { members, packing, .. } = self.parts(&names::fields(self.role, kind), scope);
        format!(
            "typedef struct {ty} {{
    /** It stands for the same thing at every update. */
    uint32_t id;
{members}}} {ty};

static inline double *{pack}(const {ty} *it, double *at) {{
    if (!it) {{
        for (int i = 0; i < {width}; i++) *at++ = (double)NAN;
        return at;
    }}
    *at++ = it->id;
{packing}    return at;
}}

"
        )
    }
}

pub fn write(role: &Role, layout: &str) -> String {
    let [snake, pascal, upper] =
        [Case::Snake, Case::Pascal, Case::Upper].map(|case| spelled(role.name(), case));
    let (mut types, mut functions) = (Scope::new(Case::Pascal, "Senses Action"), Scope::new(Case::Snake, ""));
    let kinds = role.kinds.iter().map(|kind| {
        [
            format!("{pascal}{}", types.name(&kind.name)),
            format!("{snake}_pack_{}", functions.name(&kind.name)),
        ]
    });
    let header = Header { role, kinds: kinds.collect() };
    let kinds: String = (0..role.kinds.len()).map(|kind| header.kind(kind)).collect();
    let Parts { members, packing, items } =
        header.parts(&names::senses(role), Scope::new(Case::Snake, TAKEN));
    let members = if members.is_empty() { "    char nothing;\n".into() } else { members };
    let fixed = role.sensor_slots - Role::COMMON_SLOTS + role.lists.len();
    let mut constants = Scope::new(Case::Upper, "LAYOUT ACTIONS");
    let actions = role.actions.iter().enumerate().map(|(index, action)| {
        format!(
            "    /** {} */\n    {upper}_{} = {index},\n",
            names::usage(role, index),
            constants.name(&action.name)
        )
    });
    let actions: String = actions.collect();
    format!(
        "#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** For `sparrer_brain_check_layout`. */
#define {upper}_LAYOUT \"{layout}\"

/** What a command's `action` can be. */
typedef enum {pascal}Action {{
{actions}    /** How many there are. */
    {upper}_ACTIONS
}} {pascal}Action;

{kinds}/** In base units. A quantity that is not known is NAN, and such a thing is NULL. */
typedef struct {pascal}Senses {{
{members}}} {pascal}Senses;

/** How many numbers they are. */
static inline size_t {snake}_count(const {pascal}Senses *it) {{
    return it ? {fixed}{items} : 0;
}}

/** Writes them for `sparrer_agent_update`, and gives their count; or 0, if there is too little room. */
static inline size_t {snake}_pack(const {pascal}Senses *it, double *numbers, size_t room) {{
    double *at = numbers;
    if (!it || !numbers || room < {snake}_count(it)) return 0;
{packing}    return (size_t)(at - numbers);
}}
"
    )
}
