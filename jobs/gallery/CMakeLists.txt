kiln_job_kind(gallery LIGHT command.cc selection.cc sheet_pages.cc HEAVY index_page.cc runner.cc)
