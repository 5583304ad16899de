import type { JSX } from "preact";

import type { Profile, ProfileTrial } from "../gen/hanabi/v1/profile_pb";
import { start, USUAL_PARTNER } from "../play/start";
import { profiles } from "../server/api";
import { Mean, ScoreTable } from "../tournaments/Scores";
import { useAction, useLoad } from "../ui/calls";
import { fixed, percent } from "../ui/format";
import { Pending } from "../ui/Pending";
import { Problem } from "../ui/Problem";
import { Prose } from "../ui/Prose";
import { UnusualRules } from "../variants/UnusualRules";
import { originWords } from "./ProfileList";

function Trial({ trial: { learnt, plain, alone, isBetter } }: { trial: ProfileTrial }): JSX.Element {
  const scores = { "epistemic, told the profile": learnt, "epistemic, untold": plain, itself: alone };
  const rows = Object.entries(scores).map(([who, score]) => (
    <tr>
      <th scope="row">
        {who}
        {score?.forfeits ? <small class="mistake">the partner forfeited {score.forfeits} more</small> : null}
      </th>
      <Mean of={score} />
      <td>{score?.games}</td>
    </tr>
  ));
  const verdict = isBetter
    ? `The profile gains ${fixed((learnt?.value ?? 0) - (plain?.value ?? 0), 2)} points a game.`
    : "The games do not show that the profile helps, so epistemic plays as it does without one.";
  return (
    <ScoreTable
      title="Does it help?"
      header={["The partner with", "Mean", "Games"]}
      rows={rows}
      warning={<p>{verdict}</p>}
    >
      These were real games with the partner, on deals that were new to it. Under each mean is its 95% interval.
    </ScoreTable>
  );
}

function Described({ profile }: { profile: Profile }): JSX.Element {
  const { name, id, rules, agreement, findings, trial } = profile;
  const action = useAction();
  const play = (label: string, agent: string, called: string): JSX.Element => {
    const seats = Array.from({ length: rules?.players ?? 0 }, (_, seat) => (seat === 0 ? {} : { agent, name: called }));
    return (
      <button disabled={action.busy} onClick={() => action.run((signal) => start({ rules, seats }, signal))}>
        {label}
      </button>
    );
  };
  const remove = async (signal: AbortSignal): Promise<void> => {
    await profiles.deleteProfile({ name }, { signal });
    location.replace("#/profiles");
  };
  return (
    <div class="narrow">
      <section class="panel">
        <h1>{name}</h1>
        <p>{originWords(profile)}</p>
        <UnusualRules rules={rules} />
        {!trial && (
          <p class="warning">It is unverified: it was learnt from recordings, and has never played with the partner.</p>
        )}
        <div class="row">
          {play("Play with its imitation", `@${id}`, name)}
          {play("Play as this partner, with epistemic", `${USUAL_PARTNER}:partner=@${id}`, USUAL_PARTNER)}
          <button disabled={action.busy} onClick={() => confirm("Delete this profile?") && action.run(remove)}>
            Delete
          </button>
        </div>
        <Problem error={action.error} />
      </section>
      <section class="panel help" aria-label="Habits">
        <h2>How it plays</h2>
        {findings.length === 0 && <p>No habit stands out.</p>}
        <ul>
          {findings.map(({ text }) => (
            <li>
              <Prose text={text} />
            </li>
          ))}
        </ul>
        {agreement !== undefined && (
          <p class="caption">Its imitation foresaw {percent(agreement)} of the partner's moves in fresh games.</p>
        )}
      </section>
      {trial && <Trial trial={trial} />}
    </div>
  );
}

export function ProfilePage({ name }: { name: string }): JSX.Element {
  const loaded = useLoad(name, async (signal) => (await profiles.getProfile({ name }, { signal })).profile);
  if (loaded.value) return <Described profile={loaded.value} />;
  return (
    <Pending loaded={loaded} back={{ href: "#/profiles", label: "All profiles" }}>
      Loading…
    </Pending>
  );
}
