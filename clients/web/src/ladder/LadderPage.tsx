import type { JSX } from "preact";

import type { Ladder, LadderName, LadderVersion } from "../gen/hanabi/v1/ladder_pb";
import { TournamentState } from "../gen/hanabi/v1/tournament_pb";
import { arena, serverAddress } from "../server/api";
import { reasonOf } from "../server/errors";
import { rankWords } from "../tournaments/figures";
import { Mean, ScoreTable } from "../tournaments/Scores";
import { useLoad } from "../ui/calls";
import { counted, dateWords } from "../ui/format";
import { Pending } from "../ui/Pending";
import { Command } from "../ui/Prose";
import { UnusualRules } from "../variants/UnusualRules";

const AGAIN_MS = 3000;
/** The server's longest page, by default. */
const MOST_OWN = 1000;

interface Standings {
  /** Unset until someone starts one. */
  ladder?: Ladder;
  /** The tournaments that the reader may open. */
  own: Set<string>;
}

async function load(signal: AbortSignal): Promise<Standings> {
  const { ladder } = await arena.getLadder({}, { signal }).catch((error: unknown) => {
    if (reasonOf(error) !== "LADDER_NOT_FOUND") throw error;
    return { ladder: undefined };
  });
  const { tournaments } = await arena.listTournaments({ pageSize: MOST_OWN, withEntered: true }, { signal });
  return { ladder, own: new Set(tournaments.map(({ tournamentId }) => tournamentId)) };
}

function Score({ of: { state, mean, games = 0 } }: { of: LadderVersion }): JSX.Element {
  if (state === TournamentState.FINISHED) return <Mean of={mean} />;
  return (
    <td>
      {state === TournamentState.RUNNING ? "playing" : "given up"}
      <small>{counted(games, "game")}</small>
    </td>
  );
}

function Rungs(props: { title: string; names: LadderName[]; own: Set<string>; children: string }): JSX.Element {
  const { title, names, own, children } = props;
  const label = ({ version, agent, forfeits = 0, tournamentId, createTime }: LadderVersion): JSX.Element => (
    <>
      <small title={dateWords(createTime)}>
        {own.has(tournamentId) ? <a href={`#/tournaments/${tournamentId}`}>version {version}</a> : `version ${version}`}
        {agent && `, built in: ${agent}`}
      </small>
      {forfeits > 0 && <small class="mistake">forfeited {forfeits}</small>}
    </>
  );
  const rows = names.flatMap(({ rank, name, standing, history }) => {
    const others = history.filter(({ version }) => version !== standing?.version).reverse();
    return [...(standing ? [standing] : []), ...others].map((version, place) => (
      <tr class={place > 0 ? "other-version" : ""}>
        <td>{place === 0 && rankWords(rank, names)}</td>
        <th scope="row">
          {place === 0 && name}
          {label(version)}
        </th>
        <Score of={version} />
      </tr>
    ));
  });
  return (
    <ScoreTable title={title} header={["Rank", "Name", "Mean"]} rows={rows}>
      {children} Under each mean is its 95% interval. Names that the games cannot tell apart share a rank, marked =.
    </ScoreTable>
  );
}

export function LadderPage(): JSX.Element {
  const loaded = useLoad("ladder", load, () => AGAIN_MS);
  if (!loaded.value) {
    return (
      <Pending loaded={loaded} back={{ href: "#/tournaments", label: "All tournaments" }}>
        Loading…
      </Pending>
    );
  }
  const { ladder, own } = loaded.value;
  const isClosed = (ladder?.finalDeals ?? 0) > 0;
  return (
    <div class="wide">
      <section class="panel">
        <h1>{ladder?.title ?? "No ladder yet"}</h1>
        <p>
          {ladder
            ? `Each entry plays ${counted(ladder.deals, "fresh deal")} with each partner of the pool ${ladder.pool}: ` +
              `${ladder.rules?.variant}, ${ladder.rules?.players} players.`
            : "A ladder ranks bots that arrive one at a time, and keeps each one's versions. The first entry starts it."}
        </p>
        <UnusualRules rules={ladder?.rules} />
        <p class="caption">
          {isClosed ? "It is closed. Each name may play the final once" : "Enter a bot from its own machine"}, with{" "}
          <Command
            text={`hanabi ladder add NAME ${isClosed ? "--final " : ""}--server ${serverAddress()} -- COMMAND`}
          />
          .
        </p>
      </section>
      {ladder && (
        <>
          <Rungs title="The final" names={ladder.finalEntries} own={own}>
            {`All finalists play the same ${counted(ladder.finalDeals, "deal")} with each partner.`}
          </Rungs>
          <Rungs title="Standings" names={ladder.entries} own={own}>
            {`A name stands by its newest version, of up to ${ladder.submissions}, and its others follow.`}
          </Rungs>
        </>
      )}
    </div>
  );
}
