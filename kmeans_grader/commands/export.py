import os
from argparse import Namespace
from pathlib import Path

from kmeans_grader.course.folder import Course
from kmeans_grader.course.settings import Settings
from kmeans_grader.lms.exporting import export
from kmeans_grader.lms.sheet import Sheet
from kmeans_grader.lms.table import DELIMITERS
from kmeans_grader.store.origins import CANVAS, MOODLE, PLAIN
from kmeans_grader.terminal import say

_DOWNLOAD = {
    CANVAS: "in Canvas choose Grades, Export",
    MOODLE: "in Moodle choose Download grading worksheet",
    PLAIN: "download Canvas's gradebook or Moodle's grading worksheet",
}
_UPLOAD_MARKS = {
    CANVAS: "In Canvas: Grades, Import.",
    MOODLE: "In Moodle, before the feedback: Upload grading worksheet.",
}
_UPLOAD_FEEDBACK = {
    CANVAS: "In Canvas: the assignment's Re-Upload Submissions.",
    MOODLE: "In Moodle: Upload multiple feedback files in a zip.",
    PLAIN: "It has one folder for each student.",
}


def run(options: Namespace) -> None:
    assignment = Course(Settings(Path.cwd(), options.settings)).assignment(options.assignment)
    done = export(assignment, options.sheet, options.column)
    done.notices.show()
    if sheet := done.sheet:
        heading = sheet.header[sheet.mark_column]
        say(f'Marks: {done.marks} under "{heading}" in {os.path.relpath(done.sheet_path)}')
        for advice in [_UPLOAD_MARKS[sheet.system], *_cautions(sheet, is_kept=not options.sheet)]:
            print(f"  {advice}")
    else:
        again = f"`kmeans-course export {assignment.name} SHEET`"
        print(f"Marks: there is no sheet to fill. For one, {_DOWNLOAD[done.system]}; run {again}.")
    if done.pages:
        print(f"Feedback: for {done.pages} in {os.path.relpath(done.zip_path)}")
        print(f"  {_UPLOAD_FEEDBACK[done.system]}")
    else:
        print("Feedback: there is none to return yet.")


def _cautions(sheet: Sheet, is_kept: bool) -> list[str]:
    """The sheet is left as it was, even where that will trouble the upload."""
    table, cautions = sheet.table, []
    if is_kept:
        cautions.append("This is the worksheet from `collect`. If you have marked in Moodle since,")
        cautions.append("or uploaded before, download a fresh one and name it in this command.")
    if sheet.system == MOODLE and table.delimiter != ",":
        cautions.append(f"Choose the {DELIMITERS[table.delimiter]} as the separator there.")
    if sheet.system == CANVAS and table.delimiter == "\t":
        cautions.append("Canvas does not read tabs: save it with commas first.")
    if sheet.header.number > 1:
        cautions.append("Delete the rows above the headings first.")
    if any("\udc80" <= letter <= "\udcff" for letter in table.text):
        cautions.append('It is not UTF-8: save it as "CSV UTF-8" first.')
    return cautions
