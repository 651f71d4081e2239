package main

import (
	"archive/tar"
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"
)

// grid returns every metamodel with few small, few large and many small models.
func (b *bench) grid() (cells []job, err error) {
	metamodels, err := b.metamodels()
	for _, mm := range metamodels {
		cells = append(cells, job{mm, "", 50, 10}, job{mm, "", 50, 320}, job{mm, "", 500, 10})
	}
	return cells, err
}

func (b *bench) speed() error {
	cells, err := b.grid()
	if err != nil {
		return err
	}
	b.table(fmt.Sprintf("Speed: whole process, median of %d runs", b.runs), "Metamodel", "Models", "modelsmith", "Peer", "Ratio")
	var ratios []float64
	for _, cell := range cells {
		ours, peers, err := b.timeCell(cell)
		if err != nil {
			return err
		}
		if len(peers) == 0 {
			b.row(cell.name(), cell.shape(), milliseconds(median(ours)), unmeasured, unmeasured)
			continue
		}
		ratio := median(peers).Seconds() / median(ours).Seconds()
		ratios = append(ratios, ratio)
		b.row(cell.name(), cell.shape(), milliseconds(median(ours)), milliseconds(median(peers)), fmt.Sprintf("%.1f", ratio))
	}
	if len(ratios) > 0 {
		fmt.Fprintf(b.out, "\nGeometric mean of the ratios: %.1f. Least: %.1f.\n", geometricMean(ratios), slices.Min(ratios))
	}
	return nil
}

// timeCell lets the tools take turns, so that a change in the machine's load hits both.
func (b *bench) timeCell(cell job) (ours, peers []time.Duration, err error) {
	for run := range b.runs {
		o, err := b.succeed(b.ourCommand(cell, run+1, b.freshFolder()), nil)
		if err != nil {
			return nil, nil, err
		}
		ours = append(ours, o.elapsed)
		if len(b.peer) > 0 {
			if o, err = b.succeed(b.peerCommand(cell), nil); err != nil {
				return nil, nil, err
			}
			peers = append(peers, o.elapsed)
		}
	}
	return ours, peers, nil
}

func (b *bench) scale() error {
	j := job{metamodel: filepath.Join(b.inputs, b.scaleMetamodel+".ecore"), models: 50, size: 1000}
	b.table("Scale: "+j.name(), "Tool", "Models", "Time", "Objects a second", "Times the peer's rate", "Peak memory")
	var peerRate float64
	report := func(tool string, o outcome) (rate float64) {
		rate = float64(j.models) * float64(j.size) / o.elapsed.Seconds()
		ratio := unmeasured
		if peerRate > 0 {
			ratio = fmt.Sprintf("%.0f", rate/peerRate)
		}
		b.row(tool, j.shape(), fmt.Sprintf("%.2f s", o.elapsed.Seconds()), fmt.Sprintf("%.0f", rate), ratio, megabytes(o.peakBytes))
		return rate
	}
	if len(b.peer) > 0 {
		o, err := b.succeed(b.peerCommand(j), nil)
		if err != nil {
			return err
		}
		peerRate = report("Peer, to files", o)
	}
	for _, j.models = range b.scaleModels {
		o, err := b.stream(j)
		if err != nil {
			return err
		}
		report("modelsmith, to a pipe", o)
	}
	return nil
}

// stream reads the archive as it comes, to be sure that every model is in it.
func (b *bench) stream(j job) (outcome, error) {
	reader, writer := io.Pipe()
	checked := make(chan error)
	go func() {
		err := expectEntries(bufio.NewReaderSize(reader, 64<<10), j.models)
		_, _ = io.Copy(io.Discard, reader) // so that the writer can finish
		checked <- err
	}()
	o, err := b.succeed(b.ourCommand(j, 1, "-"), writer)
	return o, errors.Join(err, writer.Close(), <-checked)
}

func expectEntries(stream io.Reader, want int) error {
	archive := tar.NewReader(stream)
	for got := 0; ; got++ {
		switch _, err := archive.Next(); {
		case errors.Is(err, io.EOF) && got == want:
			return nil
		case err != nil:
			return fmt.Errorf("the archive ends after %d of %d models: %w", got, want, err)
		}
	}
}
