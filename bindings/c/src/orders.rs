//! Orders and calls between agents.

use crate::agent::with_agent;
use crate::boundary::{answer, array, exclusive, guarded, shared};
use crate::{SPARRER_ARGUMENTS, SPARRER_NONE, SparrerAgent, SparrerResult};
use sparrer_runtime::game::{self, Agent, Audience, Error, Order};
use std::borrow::{Borrow, BorrowMut};

/// Whom an order is sent to.
pub type SparrerAudience = u32;
pub const SPARRER_TO_WINGMEN: SparrerAudience = 0;
pub const SPARRER_TO_LEADER: SparrerAudience = 1;
pub const SPARRER_TO_TEAM: SparrerAudience = 2;

/// A message between agents. It is plain data, which may be kept, or sent to another machine.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SparrerOrder {
    /// Stands for its name and types. It is below 2^53.
    pub signature: u64,
    pub to: SparrerAudience,
    /// The seat that sent it.
    pub sender: u32,
    /// Those that it does not have are 0.
    pub arguments: [f64; SPARRER_ARGUMENTS],
}

#[repr(C)]
pub struct SparrerOrders {
    pub items: *const SparrerOrder,
    pub count: usize,
}

/// Lends those that the last update sent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_agent_orders(
    agent: *mut SparrerAgent,
    orders: *mut SparrerOrders,
) -> SparrerResult {
    guarded(|| unsafe {
        let out = answer(orders, "orders", SparrerOrders { items: std::ptr::null(), count: 0 })?;
        let it = exclusive(agent, "agent")?;
        it.orders.clear();
        it.orders.extend(it.agent.orders().iter().map(|&Order { signature, arguments, to, sender }| {
            SparrerOrder { signature, to: to as u32, sender: sender.unwrap_or(SPARRER_NONE), arguments }
        }));
        *out = SparrerOrders { items: it.orders.as_ptr(), count: it.orders.len() };
        Ok(())
    })
}

/// Takes an order for the next update. One that its brain does not declare has no effect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_agent_hear(
    agent: *mut SparrerAgent,
    order: *const SparrerOrder,
) -> SparrerResult {
    unsafe {
        with_agent(agent, |agent| {
            let SparrerOrder { signature, to, sender, arguments } = *shared(order, "order")?;
            let to = *Audience::ALL
                .get(to as usize)
                .ok_or_else(|| Error::new(format!("{to} is no SparrerAudience")))?;
            agent.hear(&Order { signature, arguments, to, sender: Some(sender) })
        })
    }
}

/// A pointer that has been checked. Each borrow ends before the next begins, so one that is listed twice does no harm.
#[repr(transparent)]
struct Member(*mut SparrerAgent);

impl Borrow<Agent> for Member {
    fn borrow(&self) -> &Agent {
        unsafe { &(*self.0).agent }
    }
}

impl BorrowMut<Agent> for Member {
    fn borrow_mut(&mut self) -> &mut Agent {
        unsafe { &mut (*self.0).agent }
    }
}

/// Lets each member hear the orders that the others' last updates sent to it. The first member leads.
/// Call it once, after all have been updated. A game with delays or ranges of its own uses `sparrer_agent_hear`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_deliver(team: *mut *mut SparrerAgent, count: usize) -> SparrerResult {
    guarded(|| unsafe {
        array(team, count, "team")?
            .iter()
            .try_for_each(|member| shared(*member, "a member of the team").map(drop))?;
        if count == 0 {
            Ok(())
        } else {
            game::deliver(std::slice::from_raw_parts_mut(team.cast::<Member>(), count))
        }
    })
}
