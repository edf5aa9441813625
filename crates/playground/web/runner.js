// Keeps what is shown up with the session. It first asks for a "glance": a run cut short after a
// moment, with its verdict. Only if that is unfinished does it ask again for the whole run.

/** For this long after a request, changes wait for its reply; after that, they cancel it. */
const PATIENCE_MS = 200;
/** For this long, an older result stays on show while a newer one is on its way. */
const STANDING_MS = 400;

function createRunner() {
  /** The latest session, and the one that has been asked for. */
  let [wanted, requested] = [null, null];
  /** The request that is under way. */
  let active = null;
  let [standing, isWithdrawn] = [null, false];

  function beginWaiting() {
    $("stage").ariaBusy = "true";
    if (isWithdrawn) withdraw(wanted);
    standing ??= setTimeout(() => {
      isWithdrawn = true;
      withdraw(wanted);
    }, STANDING_MS);
  }

  function endWaiting() {
    clearTimeout(standing);
    [standing, isWithdrawn] = [null, false];
  }

  async function start() {
    if (active?.isAwaited || isSame(wanted, requested)) return;
    active?.controller.abort();
    const [asked, mine] = [wanted, { controller: new AbortController(), isAwaited: true }];
    [requested, active] = [asked, mine];
    const makeWay = () => {
      mine.isAwaited = false;
      if (active === mine) start();
    };
    const patience = setTimeout(makeWay, PATIENCE_MS);
    try {
      for (const glance of [true, false]) {
        const reply = await ask("run", { ...requestOf(asked), glance }, mine.controller);
        if (active !== mine) return;
        endWaiting();
        tell("run");
        showReply(asked, reply);
        if (!isSame(asked, wanted)) beginWaiting();
        makeWay();
        if (active !== mine) return;
        if (!reply.unfinished) break;
      }
    } catch (error) {
      makeWay();
      if (active !== mine) return;
      // The same session is worth asking for again: the server may be back.
      requested = null;
      endWaiting();
      showFailure(asked, error);
    } finally {
      clearTimeout(patience);
    }
    active = null;
    $("stage").ariaBusy = "false";
    offerFont(say("", "中") + $("text").value + $("runs").textContent);
  }

  return {
    follow(session) {
      wanted = session;
      if (!isSame(wanted, requested)) beginWaiting();
      start();
    },
    /** Gives up any run, whose picture would be of samples that are gone. */
    cancel() {
      active?.controller.abort();
      [active, requested] = [null, null];
      endWaiting();
    },
  };
}

/** A session as the engine takes it. */
function requestOf({ current, pinned, ...rest }) {
  const unnamed = (experiment) => experiment && { ...experiment, name: undefined };
  const csv = csvOf(tableOf(current));
  return { ...rest, current: unnamed(current), pinned: unnamed(pinned), csv };
}
