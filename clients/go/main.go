// A starter bot. With a name, as its argument or in HANABI_BOT_NAME, it joins tournaments; without
// one, it plays a game with a built-in agent. The server is at HANABI_SERVER. Change choose.
// HANABI_API_KEY and HANABI_TLS_CA are read if they are set.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	pb "starterbot/gen/hanabi/v1"
)

type bot struct {
	conn     *grpc.ClientConn
	patience patience
}

// choose plays a card that its clues prove playable, or else asks for advice, or else clues or discards.
// It also gives a note, which a tournament keeps beside the move, for you alone.
func (b *bot) choose(ctx context.Context, seen *pb.Observation, adviceAllowed bool) (*pb.Move, string, error) {
	for _, card := range seen.Hands[seen.GetSeat()].Cards {
		if surelyPlayable(card, seen.Stacks) {
			return &pb.Move{Kind: &pb.Move_Play{Play: card.Slot}}, "its clues prove it", nil
		}
	}
	if !adviceAllowed {
		return seen.LegalMoves[len(seen.LegalMoves)-1], "", nil
	}
	situation := &pb.Situation{Source: &pb.Situation_Observation{Observation: seen}}
	request := &pb.RecommendRequest{Situation: situation, Agent: "epistemic"}
	advice, err := pb.NewAdvisorServiceClient(b.conn).Recommend(ctx, request)
	if err != nil {
		return nil, "", err
	}
	return advice.Moves[0].Move, "as advised", nil
}

func surelyPlayable(card *pb.Card, stacks []uint32) bool {
	// An identity's bit is 5*suit + rank - 1.
	var wanted uint32
	for suit, top := range stacks {
		if top < 5 {
			wanted |= 1 << (5*uint32(suit) + top)
		}
	}
	return card.PossibleIdentities&^wanted == 0
}

func (b *bot) playOneGame(ctx context.Context) error {
	games := pb.NewGameServiceClient(b.conn)
	created, err := games.CreateGame(ctx, &pb.CreateGameRequest{Seats: []*pb.Player{{}, {Agent: "epistemic"}}})
	if err != nil {
		return err
	}
	id, token := created.Game.GameId, created.SeatTokens[0]
	first, err := games.Observe(ctx, &pb.ObserveRequest{GameId: id, Token: token, Wait: true})
	if err != nil {
		return err
	}
	seen := first.Observation
	for seen.Result == nil {
		move, _, err := b.choose(ctx, seen, true)
		if err != nil {
			return err
		}
		next, err := games.Act(ctx, &pb.ActRequest{GameId: id, Token: token, Turn: seen.Turn, Move: move, Wait: true})
		if err != nil {
			return err
		}
		seen = next.Observation
	}
	fmt.Printf("Score %d after %d turns\n", seen.Result.GetScore(), seen.Result.GetTurns())
	return nil
}

// playStream answers turns on one stream until it ends.
func (b *bot) playStream(ctx context.Context, name string) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	stream, err := pb.NewArenaServiceClient(b.conn).Connect(ctx)
	if err != nil {
		return err
	}
	// A Send fails once the server has hung up. Recv says why, after any messages that are unread.
	open := stream.Send(&pb.ConnectRequest{Hello: &pb.BotHello{Name: name, Version: "1"}}) == nil
	for {
		message, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return explained(err, stream.Trailer())
		}
		b.patience = patience{}
		for _, warning := range message.Warnings {
			log.Print(warning)
		}
		for _, turn := range message.Turns {
			if !open {
				break
			}
			move, note, err := b.choose(ctx, turn.Observation, turn.AdviceAllowed)
			if err != nil {
				return err
			}
			answer := &pb.BotAnswer{TurnId: turn.TurnId, Choice: &pb.BotAnswer_Move{Move: move}, Note: note}
			open = stream.Send(&pb.ConnectRequest{Answers: []*pb.BotAnswer{answer}}) == nil
		}
	}
}

// join plays until the server needs the bot no more, and connects again whenever it is lost.
func (b *bot) join(ctx context.Context, name string) error {
	for {
		err := b.playStream(ctx, name)
		if !mayPass(err) || !b.patience.pause(ctx) {
			return err
		}
		b.conn.ResetConnectBackoff()
	}
}

func run(server, name string) error {
	ctx := context.Background()
	if key := strings.TrimSpace(os.Getenv("HANABI_API_KEY")); key != "" {
		ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+key)
	}
	conn, err := dial(server)
	if err != nil {
		return err
	}
	defer conn.Close()
	b := &bot{conn: conn}
	if name == "" {
		return b.playOneGame(ctx)
	}
	return b.join(ctx, name)
}

func main() {
	server, name := cmp.Or(os.Getenv("HANABI_SERVER"), "127.0.0.1:50051"), os.Getenv("HANABI_BOT_NAME")
	if len(os.Args) > 1 {
		name = os.Args[1]
	}
	if err := run(server, name); err != nil {
		log.Fatalf("%s: %v", server, err)
	}
}
