package migrate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/support/inert"
	"github.com/eksgate/eksgate/internal/tf/addr"
)

type step struct {
	done bool
	text string
}

// Guide says where the cluster stands, and what is left to do, in lines that are safe to print.
func (m *Migration) Guide() []string {
	c := m.Cluster
	if !c.Before.Exists || !c.After.Exists {
		return []string{
			inert.Text("Cluster " + c.Name + " is created or destroyed by its plan, so there is nothing to migrate."),
		}
	}
	steps := m.steps()
	heading := fmt.Sprintf("Cluster %s is in %s mode", c.Name, c.Before.Mode)
	current := slices.IndexFunc(steps, func(s step) bool { return !s.done })
	lines := []string{fmt.Sprintf("%s, at step %d of %d.", heading, current+1, len(steps))}
	if current < 0 {
		return []string{inert.Text(heading + ", and has nothing to migrate.")}
	}
	for i, s := range steps {
		box := "[ ]"
		if s.done {
			box = "[x]"
		}
		lines = append(lines, fmt.Sprintf("  %d. %s %s", i+1, box, s.text))
	}
	for _, list := range []struct {
		title string
		items []string
	}{{"Cannot become an entry:", m.Obstacles}, {"Needs no new entry:", m.Skipped}} {
		if len(list.items) > 0 {
			lines = append(lines, list.title)
		}
		for _, item := range list.items {
			lines = append(lines, "  - "+item)
		}
	}
	for i := range lines {
		lines[i] = inert.Text(lines[i])
	}
	return lines
}

func (m *Migration) steps() []step {
	mode, inAPI := m.Cluster.Before.Mode, m.Cluster.Before.Mode == eks.APIMode
	allCovered := m.Empty() && len(m.Obstacles) == 0 && !m.pending
	entriesWork := allCovered && mode != eks.ConfigMapMode
	entries := step{inAPI || entriesWork, "Apply the access entries."}
	switch {
	case inAPI:
	case allCovered:
		entries.text = "Add access entries: there is nothing to migrate, as every row in sight is covered."
	case m.Cluster.After.Mode == eks.APIMode:
		entries.text = "Apply the access entries, with the mode at API_AND_CONFIG_MAP for now."
	}
	if !m.Cluster.Live.AWSAuth && !inAPI {
		entries.text += " Rows that were added by hand show only with --live."
	}
	steps := []step{
		{
			inAPI || mode == eks.MixedMode,
			`Set authentication_mode = "API_AND_CONFIG_MAP". This is one-way, and aws-auth keeps working.`,
		},
		entries,
		m.fargateStep(inAPI),
	}
	if len(m.Obstacles) > 0 {
		return append(steps, step{false, "Stay in this mode, and keep aws-auth, until nothing is listed below."})
	}
	return append(steps, step{
		inAPI, `Set authentication_mode = "API", in an apply of its own. This is one-way, and turns aws-auth off.`,
	}, m.releaseStep(inAPI))
}

func (m *Migration) fargateStep(inAPI bool) step {
	var profiles []string
	for _, p := range m.Cluster.Principals {
		for _, use := range p.Uses {
			if use.Kind == eks.UseFargate && use.After {
				profiles = append(profiles, use.Name)
			}
		}
	}
	if len(profiles) == 0 {
		return step{true, "Check the Fargate profiles: there are none in sight."}
	}
	return step{
		inAPI,
		"Check that aws eks list-access-entries has each Fargate role, and that a new pod starts in: " +
			strings.Join(profiles, ", ") + ".",
	}
}

func (m *Migration) releaseStep(inAPI bool) step {
	var blocks []string
	for _, writer := range m.held() {
		blocks = append(blocks, addr.WithoutKeys(writer.Address))
	}
	if len(blocks) == 0 {
		return step{inAPI, "Let go of aws-auth: no resource in sight holds it."}
	}
	return step{
		false,
		"Let go of aws-auth: replace " + strings.Join(slices.Compact(blocks), " and ") +
			" by a removed block with destroy = false.",
	}
}
