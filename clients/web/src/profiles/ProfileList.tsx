import type { JSX } from "preact";

import type { Profile } from "../gen/hanabi/v1/profile_pb";
import { profiles } from "../server/api";
import { useAction, useLoad } from "../ui/calls";
import { counted } from "../ui/format";
import { Problem } from "../ui/Problem";

const AGAIN_MS = 5000;
const LONGEST_NAME = 64;

export function originWords({ partner, games, rules }: Profile): string {
  return `A profile of ${partner}, from ${counted(games, "game")}: ${rules?.variant}, ${rules?.players} players.`;
}

async function listAll(signal: AbortSignal): Promise<Profile[]> {
  const all: Profile[] = [];
  let pageToken = "";
  do {
    const page = await profiles.listProfiles({ pageToken }, { signal });
    all.push(...page.profiles);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return all;
}

async function store(file: File, signal: AbortSignal): Promise<void> {
  const stem = file.name.replace(/\.partner$/i, "") || "profile";
  const name = stem.replace(/[^\w.-]+/g, "-").slice(0, LONGEST_NAME);
  const isTaken = (await listAll(signal)).some((profile) => profile.name === name);
  if (isTaken && !confirm(`Replace your profile “${name}” with this file?`)) return;
  await profiles.putProfile({ name, data: new Uint8Array(await file.arrayBuffer()) }, { signal });
  location.hash = `#/profiles/${name}`;
}

export function ProfileList(): JSX.Element {
  const { value: all, error, reload } = useLoad("profiles", listAll, () => AGAIN_MS);
  const storing = useAction();
  const choose = (input: HTMLInputElement): void => {
    const file = input.files?.[0];
    if (file) storing.run((signal) => store(file, signal));
    // So that the same file can be chosen again.
    input.value = "";
  };
  return (
    <div class="narrow">
      <section class="panel">
        <h1>Profiles of partners</h1>
        <p>
          A profile says how one bot or one group of people gives clues, reads them and moves. Make one from games with{" "}
          <code>hanabi learn</code>, and choose its file here to read it and to play with it.
        </p>
        <input
          type="file"
          aria-label="Profile file"
          disabled={storing.busy}
          onChange={(e) => choose(e.currentTarget)}
        />
        <Problem error={storing.error} />
      </section>
      <Problem error={error} onRetry={reload} />
      {all?.map((profile) => (
        <section class="panel" key={profile.name}>
          <h2>
            <a href={`#/profiles/${profile.name}`}>{profile.name}</a>
          </h2>
          <p class="caption">{originWords(profile)}</p>
        </section>
      ))}
    </div>
  );
}
