// The page's frame. play/, review/, tournaments/, ladder/, profiles/ and help/ hold one section each, and variants/,
// table/ and advice/ what a game and a review share. server/ makes the calls, and ui/ holds what any screen may use.
import { type JSX, render } from "preact";

import { Help } from "./help/Help";
import { LadderPage } from "./ladder/LadderPage";
import { Home } from "./play/Home";
import { NoSeat } from "./play/NoSeat";
import { Play } from "./play/Play";
import { ProfileList } from "./profiles/ProfileList";
import { ProfilePage } from "./profiles/ProfilePage";
import { Drop } from "./review/Drop";
import { Review } from "./review/Review";
import { type Route, useRoute } from "./route";
import { TournamentList } from "./tournaments/TournamentList";
import { TournamentPage } from "./tournaments/TournamentPage";
import { Notices } from "./ui/Notices";
import { ignoreSlips } from "./ui/slips";

const SECTIONS = [
  ["play", "Play"],
  ["review", "Review"],
  ["tournaments", "Tournaments"],
  ["ladder", "Ladder"],
  ["profiles", "Profiles"],
  ["help", "Help"],
];

function Screen({ path: [section, ...rest], query }: Route): JSX.Element {
  const [id, token = ""] = rest;
  if (section === "help") return <Help />;
  if (section === "review") return id ? <Review source={rest} query={query} /> : <Drop query={query} />;
  if (section === "tournaments")
    return id ? <TournamentPage id={id} query={query} /> : <TournamentList query={query} />;
  if (section === "ladder") return <LadderPage />;
  if (section === "profiles") return id ? <ProfilePage name={id} /> : <ProfileList />;
  if (!id) return <Home />;
  return token || query.has("watch") ? <Play id={id} token={token} /> : <NoSeat id={id} />;
}

function App(): JSX.Element {
  const route = useRoute();
  return (
    <>
      <header>
        <a class="brand" href="#/play">
          <span aria-hidden="true">✺</span> Hanabi arena
        </a>
        <nav aria-label="Sections">
          {SECTIONS.map(([path, name]) => (
            <a href={`#/${path}`} aria-current={route.path[0] === path ? "page" : undefined}>
              {name}
            </a>
          ))}
        </nav>
      </header>
      <Notices />
      <main key={route.path.join("/")}>
        <Screen {...route} />
      </main>
    </>
  );
}

ignoreSlips();
render(<App />, document.getElementById("app") ?? document.body);
