// The five goals of `fighter-paper` in Yuka. Its Think has no margins, no goal for each item and no parallel, so its users write those.

import { CompositeGoal, GameEntity, Goal, GoalEvaluator, Think } from "yuka";

const NM = 1852;

/** Issues a command at each update, until `isDone` holds after one. */
class Action extends Goal {
  constructor(owner, name, argument, isDone = () => false) {
    super(owner);
    Object.assign(this, { name, argument, isDone, hasBegun: false });
  }

  activate() {
    this.hasBegun = false;
  }

  execute() {
    const { owner } = this;
    if (this.hasBegun && this.isDone(owner)) this.status = Goal.STATUS.COMPLETED;
    else owner.carryOut(this.name, this.argument(owner));
    this.hasBegun = true;
  }
}

/** Runs its sub-goals in turn, and begins the next in the update in which one completes. */
function advance(composite) {
  do composite.status = composite.executeSubgoals();
  while (composite.hasSubgoals() && composite.currentSubgoal().completed());
}

class Patrol extends CompositeGoal {
  activate() {
    for (const station of ["station.a", "station.b"]) {
      this.addSubgoal(new Action(this.owner, "fly_to", ({ senses }) => senses[station].id, ({ senses }) => senses[station].range < 2 * NM));
    }
  }

  execute() {
    advance(this);
    if (this.completed()) {
      this.activate();
      advance(this);
    }
  }
}

const targetId = ({ target }) => target.id;

class Eliminate extends CompositeGoal {
  activate() {
    this.addSubgoal(new Action(this.owner, "lock", targetId, ({ target }) => target.locked));
    this.addSubgoal(new Action(this.owner, "fire", targetId, ({ target }) => target.supported));
  }

  execute() {
    const { owner } = this;
    owner.carryOut("pursue", owner.target.id);
    if (this.hasSubgoals()) advance(this);
    this.status = this.hasSubgoals() || owner.target.engaged ? Goal.STATUS.ACTIVE : Goal.STATUS.COMPLETED;
  }

  terminate() {
    this.clearSubgoals();
  }
}

class Evaluator extends GoalEvaluator {
  constructor(name, desire, makeGoal) {
    super();
    Object.assign(this, { name, desire, makeGoal, best: null });
  }

  calculateDesirability(owner) {
    return this.desire(owner.senses) * (owner.running === this ? 1.1 : 1);
  }

  setGoal(owner) {
    const isSame = owner.running === this && owner.target?.id === this.best?.id && !owner.brain.currentSubgoal()?.completed();
    [owner.running, owner.target] = [this, this.best];
    if (!isSame) owner.brain.clearSubgoals().addSubgoal(this.makeGoal(owner));
  }
}

class ForEachHostile extends Evaluator {
  constructor(name, desire, margin, makeGoal) {
    super(name, desire, makeGoal);
    this.margin = margin;
  }

  calculateDesirability({ senses, running, target }) {
    let most = 0;
    for (const contact of senses.hostiles) {
      const desire = this.desire(senses, contact) * (running === this && contact.id === target.id ? this.margin(contact) : 1);
      if (desire > most) {
        most = desire;
        this.best = contact;
      }
    }
    return most;
  }
}

const spread = (senses, contact) => Math.max(contact.range / NM, 0.1) * (senses["self.contacts"] + 1);
const intercept = (senses, contact) => (100 * (senses["self.missiles"] + senses["self.supporting"])) / spread(senses, contact);
const eliminate = (senses, contact) => (50 * intercept(senses, contact)) / spread(senses, contact);

export class Fighter extends GameEntity {
  brain = new Think(this);
  senses = null;
  running = null;
  target = null;

  /** @param {(action: string, argument: number) => void} carryOut */
  constructor(carryOut) {
    super();
    this.carryOut = carryOut;
    let patrol;
    [
      new Evaluator("patrol", () => 0.1, (owner) => (patrol ??= new Patrol(owner))),
      new Evaluator("follow_leader", ({ leader }) => (leader ? 0.2 : 0), (owner) => new Action(owner, "keep_formation", () => 0)),
      new ForEachHostile("intercept", intercept, () => 1.02, (owner) => new Action(owner, "pursue", targetId)),
      new ForEachHostile("eliminate", eliminate, (target) => (target.supported ? 4 : 1.2), (owner) => new Eliminate(owner)),
      new Evaluator("evade", ({ threat }) => (threat?.known ? 100 : 0), (owner) => new Action(owner, "fly", ({ senses }) => senses.threat.bearing + Math.PI)),
    ].forEach((evaluator) => this.brain.addEvaluator(evaluator));
    this.brain.status = Goal.STATUS.ACTIVE;
  }

  /** Only its goals: it is not moved or steered, as a Sparrer agent is not. */
  think(senses) {
    this.senses = senses;
    this.brain.arbitrate().executeSubgoals();
  }
}
