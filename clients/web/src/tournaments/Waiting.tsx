import type { JSX } from "preact";

import type { Tournament } from "../gen/hanabi/v1/tournament_pb";
import { serverAddress } from "../server/api";
import { listed } from "../ui/format";
import { Command } from "../ui/Prose";

export const WHEN_ENTERED =
  "You can follow an organiser's contest if your key has the name of a bot in it, or once you have connected that bot.";

/** The missing bots that only a terminal can start. */
export function missingCommands({ commandBots, waitingFor }: Tournament): string[] {
  return commandBots.filter((bot) => waitingFor.includes(bot));
}

/** How to bring the bots that a tournament is waiting for. */
export function Waiting({ tournament }: { tournament: Tournament }): JSX.Element {
  const { waitingFor, entered, paused } = tournament;
  const [commands, server] = [missingCommands(tournament), serverAddress()];
  return (
    <>
      {commands.length > 0 && (
        <p class="connect">
          A terminal starts <b>{listed(commands)}</b>, which this page cannot do.{" "}
          {entered ? (
            "That is for the organiser to run."
          ) : (
            <>
              If it has stopped, run the same command in the same folder, with{" "}
              <Command text={`--server ${server} --resume`} />.
            </>
          )}
        </p>
      )}
      {!paused && waitingFor.some((bot) => !commands.includes(bot)) && (
        <p class="caption connect">
          {entered ? "Start your bot" : "Each entrant starts its bot"} with <code>HANABI_SERVER={server}</code>, and the
          bot's name in <code>HANABI_BOT_NAME</code>. For a program that reads lines, the command is{" "}
          <Command text="hanabi bot --jsonl -- COMMAND" />.{" "}
          {entered ? (
            <>
              Put your key in <code>HANABI_API_KEY</code>.
            </>
          ) : (
            <>
              On a server with keys, make each entrant one of its own with <code>hanabi keys add NAME</code>, for{" "}
              <code>HANABI_API_KEY</code>. Keep yours to yourself: it can cancel the tournament and read its deals.
            </>
          )}
        </p>
      )}
    </>
  );
}
