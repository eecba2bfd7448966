/**
 * Which journal a component means. Taking up one that is made anew at every render would reopen its
 * threads without end, so that counts as the first one.
 */
export class StableJournal<Journal> {
  /** The one in use, and the one that the latest render gave. */
  #used?: Journal;
  #given?: Journal;
  /** Two renders in a row have given the one in use. */
  #isStable = false;

  /** The one to use in a render that gives this. */
  choose(given: Journal): Journal {
    const isTaken = this.#isStable || given === this.#given || !given || !this.#used;
    return isTaken ? given : (this.#used as Journal);
  }

  /** Like `choose`, once the render is committed. */
  commit(given: Journal): Journal {
    const chosen = this.choose(given);
    if (chosen === given) this.#isStable = given === this.#given;
    [this.#used, this.#given] = [chosen, given];
    return chosen;
  }
}
