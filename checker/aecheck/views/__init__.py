"""Terminal text, plots and the HTML report. Private."""
