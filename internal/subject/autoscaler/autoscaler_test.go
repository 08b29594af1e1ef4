package autoscaler

import "testing"

func TestAutoscalerOfChart(t *testing.T) {
	for chart, want := range map[string]string{
		"9.37.0": "1.30", "9.44.1": "1.31", "9.45.0": "1.32", "9.100.0": "", "9.1.0": "", "": "",
	} {
		if got := autoscalerOfChart(chart); got != want {
			t.Errorf("chart %s installs %q, want %q", chart, got, want)
		}
	}
}
