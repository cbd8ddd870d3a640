"""report.html: one offline file, joined from a static page and the run's data as JSON."""
