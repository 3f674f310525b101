#include "export/study_export.h"

#include "base/files.h"
#include "base/json/json.h"
#include "base/output_file.h"
#include "export/figure_files.h"
#include "export/saved_trace.h"
#include "photo/photo.h"
#include "study/answers_file.h"
#include "study/report/report_tables.h"
#include "study/study_votes.h"
#include "text/photo_names.h"

#include <QAbstractTextDocumentLayout>
#include <QBuffer>
#include <QPdfWriter>
#include <QTextCursor>
#include <QTextDocument>

namespace cnm::inline exports {
namespace {

constexpr int raterPhotoSide = 900;
constexpr int titleHeight = 44;

std::string reportToPdf(const StudyReport& report)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setTitle(qText(report.title));
    pdf.setCreator("CNM Studio");
    pdf.setResolution(108);
    pdf.setPageSize(QPageSize::A4);
    pdf.setPageMargins({15, 15, 15, 15}, QPageLayout::Millimeter);
    const QSize page(pdf.width(), pdf.height());
    QPainter painter(&pdf);
    painter.setFont(sizedFont(QFont(), 19, QFont::DemiBold));
    painter.drawText(QPointF(0, 24),
                     painter.fontMetrics().elidedText(qText(report.title).simplified(), Qt::ElideMiddle, page.width()));

    const PieSheet pies(piesOf(report), page.width());
    int top = titleHeight;
    for (int row = 0; row < pies.rowCount(); ++row, top += PieSheet::rowHeight) {
        if (top + PieSheet::rowHeight > page.height()) {
            pdf.newPage();
            top = 0;
        }
        painter.setTransform(QTransform::fromTranslate(0, top));
        pies.paintRow(painter, Theme(studioPalette(false)), row);
    }

    // The tables flow on from under the pies, behind an empty line of that height.
    QTextDocument document;
    document.setDefaultFont(sizedFont(QFont(), 11));
    document.setDocumentMargin(0);
    document.setHtml(QString("<p style='line-height:%1px; margin:0'>&nbsp;</p>").arg(top) +
                     qText(studyReportToHtml(report)));
    document.setPageSize(page);
    QAbstractTextDocumentLayout::PaintContext context;
    context.palette = studioPalette(false);
    for (int index = 0; index < document.pageCount(); ++index) {
        if (index > 0) {
            pdf.newPage();
        }
        context.clip = QRect(QPoint(0, index * page.height()), page);
        painter.setTransform(QTransform::fromTranslate(0, -context.clip.top()));
        painter.setClipRect(context.clip);
        document.documentLayout()->draw(&painter, context);
    }
    painter.end();
    return buffer.data().toStdString();
}

} // namespace

std::vector<PieGroup> piesOf(const StudyReport& report)
{
    std::vector<PieGroup> groups;
    for (const CriterionResult& criterion : report.criteria) {
        groups.push_back({qText(criterion.name)});
        for (const PairResult& pair : criterion.pairs) {
            groups.back().pairs.push_back({qText(pair.one), qText(pair.other), pair.wins, pair.ties - pair.identical,
                                           pair.identical, pair.losses, pair.adjustedP < 0.05});
        }
    }
    return groups;
}

void exportStudyReport(const Path& file, const StudyReport& report)
{
    const std::map<std::string, std::function<std::string(const StudyReport&)>> writers{
        {".pdf", reportToPdf},
        {".tex", studyReportToLatex},
        {".csv", studyReportToCsv},
        {".json", [](const StudyReport& all) { return toText(studyReportToJson(all), 2) + "\n"; }}};
    if (!writers.contains(suffixOf(file))) {
        throw FileError(file, "the name must end in .pdf, .tex, .csv or .json");
    }
    writeFileAtomically(file, writers.at(suffixOf(file))(report));
}

Path exportRaterPage(const StudyStore& study, int rater, const Path& folder, bool overwrites)
{
    const OutputFile page(folder / (raterName(rater) + ".html"), "rater's page", overwrites);
    const StudyPlan& plan = study.plan();
    Json photos = Json::array();
    Json items = Json::array();
    std::map<int, size_t> places;
    for (const int position : askedPositions(plan, rater)) {
        const StudyItem& item = plan.items[rater][position];
        if (places.emplace(item.photo, places.size()).second) {
            photos.push_back(
                jpegBase64(readPhoto(study.locate(item.photo), 2 * raterPhotoSide).image, raterPhotoSide, 80));
        }
        items.push_back({places[item.photo], plan.captionOf(item, item.left), plan.captionOf(item, item.right),
                         item.kind == ItemKind::Practice});
    }
    Json questions = Json::array();
    std::ranges::transform(plan.design.criteria, std::back_inserter(questions), &Criterion::question);
    const Json task{{"format", answersFormat},
                    {"study", plan.id},
                    {"rater", rater + 1},
                    {"instructions", plan.design.instructions},
                    {"consent", plan.design.consent},
                    {"code", QByteArray::fromStdString(plan.design.completionCode).toBase64().toStdString()},
                    {"questions", questions},
                    {"items", items},
                    {"photos", photos}};
    page.write(filledPage("rater.html", {{"TASK", forScript(toText(task))}}));
    return page.path();
}

} // namespace cnm::inline exports
