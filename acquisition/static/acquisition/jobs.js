// Unfold takes every file input for its own widget, and fails when the widget's text box is not there.
for (const input of document.querySelectorAll(".wb input[type=file]")) input.hasChangeListener = true;
