import { type JSX, render } from "preact";
import { useLayoutEffect } from "preact/hooks";

import { Help } from "./help/Help";
import { Home } from "./play/Home";
import { Play } from "./play/Play";
import { Drop } from "./review/Drop";
import { Review } from "./review/Review";
import { type Route, useRoute } from "./route";
import { TournamentList } from "./tournaments/TournamentList";
import { TournamentPage } from "./tournaments/TournamentPage";
import { Notices } from "./ui/Notices";

const SECTIONS = [
  ["play", "Play"],
  ["review", "Review"],
  ["tournaments", "Tournaments"],
  ["help", "Help"],
];

function Screen({ path: [section, ...rest], query }: Route): JSX.Element {
  if (section === "help") return <Help />;
  if (section === "review") return rest[0] ? <Review source={rest} query={query} /> : <Drop query={query} />;
  if (section === "tournaments") return rest[0] ? <TournamentPage id={rest[0]} query={query} /> : <TournamentList />;
  return rest[0] ? <Play id={rest[0]} token={rest[1] ?? ""} /> : <Home />;
}

function App(): JSX.Element {
  const route = useRoute();
  const screen = route.path.join("/");
  useLayoutEffect(() => void scrollTo(0, 0), [screen]);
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
      <main key={screen}>
        <Screen {...route} />
      </main>
    </>
  );
}

render(<App />, document.getElementById("app") ?? document.body);
